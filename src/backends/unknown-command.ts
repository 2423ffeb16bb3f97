import { stripVTControlCharacters } from 'node:util';

/** What cmd says after the name. It speaks the language of Windows, and its exit code is then a plain 1. */
const CMD_SAYS = [
  'is not recognized as an internal or external command',
  'ist entweder falsch geschrieben',
  'n.est pas reconnu en tant que commande',
  'no se reconoce como un comando',
  'n.o . reconhecido como um comando',
  'non . riconosciuto come comando',
  'wordt niet herkend als een interne',
  'не является внутренней или внешней',
  '不是[内內]部或外部命令',
  'は、内部コマンドまたは外部コマンド',
  '은\\(는\\) 내부 또는 외부 명령',
];
const UNKNOWN_TO_CMD = new RegExp(`['"]([^'"\\r\\n]+)['"] ?(?:${CMD_SAYS.join('|')})`);
/** Windows PowerShell names the kind of error in any language. PowerShell 7 speaks English. */
const UNKNOWN_TO_POWERSHELL =
  /ObjectNotFound: \(([^\r\n]+):String\) \[\], CommandNotFoundException|The term '([^'\r\n]+)' is not recognized/;

/** The program that, by this output, a Windows shell could not find. */
export function unknownToWindows(output: string): string | undefined {
  const plain = stripVTControlCharacters(output);
  return (UNKNOWN_TO_CMD.exec(plain) ?? UNKNOWN_TO_POWERSHELL.exec(plain))?.slice(1).find(Boolean);
}
