const MOST_REDIRECTS = 5;
/** The others turn a POST into a GET. */
const KEEPS_REQUEST = [307, 308];

/** Follows a redirect only within the origin, and returns any other. Node would carry the code and `x-api-key` along. */
export const fetchWithinOrigin: typeof fetch = async (input, init) => {
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(input, { ...init, redirect: 'manual' });
    const location = KEEPS_REQUEST.includes(response.status) && response.headers.get('location');
    if (!location || !URL.canParse(location, response.url) || redirects === MOST_REDIRECTS) return response;
    input = new URL(location, response.url);
    if (input.origin !== new URL(response.url).origin) return response;
    await response.body?.cancel();
  }
};
