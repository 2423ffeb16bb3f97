/** What a script that builds is called, the likeliest first. */
export const BUILD_SCRIPTS = ['build', 'compile', 'bundle'];
