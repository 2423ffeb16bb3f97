/** For processes that reach no registry. Extra certificates would slow the start of every Node among them. */
export const OFFLINE_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
