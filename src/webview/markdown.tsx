import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, VNode } from 'preact';
import { WithFileLinks } from './file-links';

/** Past this the text is shown plain: it is read again at every streamed piece. */
const MOST_CHARACTERS = 20_000;

/** A model's Markdown as elements. No string ever becomes HTML, nothing is fetched, and only web links are links. */
export function Markdown({ text }: { text: string }): VNode {
  return <div class="markdown">{parse(text) ?? <p class="plain">{text}</p>}</div>;
}

function parse(text: string): ComponentChildren {
  try {
    return text.length > MOST_CHARACTERS ? undefined : draw(Lexer.lex(text));
  } catch {
    // Nesting deep enough overflows the lexer's stack.
    return undefined;
  }
}

function draw(tokens: readonly Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(drawToken);
}

function drawToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
      return <p>{draw(token.tokens)}</p>;
    case 'heading':
      return <h4>{draw(token.tokens)}</h4>;
    case 'blockquote':
      return <blockquote>{draw(token.tokens)}</blockquote>;
    case 'code':
      return <pre tabIndex={0}>{token.text}</pre>;
    case 'list':
      return token.ordered ? <ol start={token.start || 1}>{draw(token.items)}</ol> : <ul>{draw(token.items)}</ul>;
    case 'list_item':
      return <li>{draw(token.tokens)}</li>;
    case 'table':
      return <Table {...token} />;
    case 'strong':
      return <strong>{draw(token.tokens)}</strong>;
    case 'em':
      return <em>{draw(token.tokens)}</em>;
    case 'del':
      return <del>{draw(token.tokens)}</del>;
    case 'codespan':
      return (
        <code>
          <WithFileLinks text={token.text} />
        </code>
      );
    case 'link':
      if (!/^https?:\/\//i.test(token.href)) return draw(token.tokens);
      return (
        <a href={token.href} title={token.href}>
          {draw(token.tokens)}
        </a>
      );
    case 'text':
      return token.tokens ? draw(token.tokens) : <WithFileLinks text={token.text} />;
    case 'escape':
    case 'image':
      return token.text;
    case 'html':
      return token.block ? <p class="plain">{token.raw.trim()}</p> : token.raw;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
      return null;
    default:
      return token.raw;
  }
}

function Table({ header, rows }: Tokens.Table): VNode {
  return (
    <table>
      <tr>
        {header.map((cell) => (
          <th>{draw(cell.tokens)}</th>
        ))}
      </tr>
      {rows.map((row) => (
        <tr>
          {row.map((cell) => (
            <td>{draw(cell.tokens)}</td>
          ))}
        </tr>
      ))}
    </table>
  );
}

/** One of the tool's own sentences, in which only `code` is markup. */
export function Sentence({ text }: { text: string }): VNode {
  return (
    <>
      {text
        .split(/`([^`\n]+)`/)
        .map((part, index) => (index % 2 ? <code>{part}</code> : <WithFileLinks text={part} />))}
    </>
  );
}
