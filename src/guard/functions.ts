// The header of a function, in any of the languages, in the text of a `Code`.
const r = String.raw;

const RESULT_TYPE = r`(?:(?::| ->)? (?:[\w&<>[\]*.,' |]{1,60}?|\([\w&<>[\]*., ]{1,60}\)))?`;
/** Captures the name and the parameters, up to where the body starts. */
export const FUNCTION = r`(?<![\w$]|\b(?:if|while|switch|match|elif|in) [^\n]{0,200})(?!(?:if|for|while|switch|catch|with|match|elif|return)\b)([\w$]+)(?: = (?:async )?(?:function ?)?)?\(([^()]{1,200})\)${RESULT_TYPE} ?(?:=> ?\{?|\{|:$)\s*`;
export const ANY_FUNCTION = new RegExp(FUNCTION, 'gm');

export const takesInput = (parameters = ''): boolean => !/^(?:&?(?:mut )?self|cls)$/.test(parameters.trim());
