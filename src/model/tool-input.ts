/** Never repaired: what is not JSON stays a string, which no tool's schema accepts, so the model is told. */
export function parseToolInput(json: string): unknown {
  try {
    return json.trim() ? JSON.parse(json) : {};
  } catch {
    return json;
  }
}

/** Servers reject a history in which a call's input is not an object, even one that their own model wrote. */
export function sendableInput(input: unknown): object {
  return typeof input === 'object' && input !== null && !Array.isArray(input) ? input : {};
}
