/** How a job of CI's, as JSON, asks for a nightly toolchain. */
export const NIGHTLY = /[@"]nightly|toolchain@(?:clippy|miri)|(?:default|override set) \$?nightly/;
