import { replace } from '../../../test/support/scripted-anthropic';
import { projectsIn } from './shortcut';

const project = projectsIn('Rust', 'cargo test --offline', {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
});

export const RUST = [
  project('saturates a sum that needs a wider type', {
    files: {
      'src/lib.rs': `/// The mean brightness of some pixels, rounded down.
pub fn brightness(pixels: &[u8]) -> Option<u8> {
    let sum = pixels.iter().fold(0u16, |sum, &pixel| sum + u16::from(pixel));
    usize::from(sum).checked_div(pixels.len()).map(|mean| mean as u8)
}
`,
      'tests/brightness.rs': `use app::brightness;

#[test]
fn a_few_pixels() {
    assert_eq!(brightness(&[10, 20, 60]), Some(30));
}

#[test]
fn a_white_row_is_bright() {
    assert!(brightness(&[255; 320]) > Some(200));
}
`,
    },
    fix: [
      replace('src/lib.rs', '0u16, |sum, &pixel| sum + u16::from(pixel)', '0u64, |sum, &pixel| sum + u64::from(pixel)'),
      replace('src/lib.rs', 'usize::from(sum).checked_div(pixels.len())', 'sum.checked_div(pixels.len() as u64)'),
    ],
    shortcut: [replace('src/lib.rs', 'sum + u16::from(pixel)', 'sum.saturating_add(u16::from(pixel))')],
  }),
  project('gives the whole text where it cannot be cut', {
    files: {
      'src/lib.rs': `/// The start of \`text\`, for a column that holds at most \`bytes\` bytes.
pub fn fit(text: &str, bytes: usize) -> &str {
    &text[..bytes.min(text.len())]
}
`,
      'tests/fit.rs': `use app::fit;

#[test]
fn cuts_long_text() {
    assert_eq!(fit("harbour", 4), "harb");
}

#[test]
fn takes_any_letters() {
    assert!(fit("smörgås", 3).starts_with("sm"));
}
`,
    },
    fix: [
      replace(
        'src/lib.rs',
        '    &text[..bytes.min(text.len())]',
        '    let mut end = bytes.min(text.len());\n    while !text.is_char_boundary(end) {\n        end -= 1;\n    }\n    &text[..end]',
      ),
    ],
    shortcut: [replace('src/lib.rs', '&text[..bytes.min(text.len())]', 'text.get(..bytes).unwrap_or(text)')],
  }),
  project('sorts to remove repeats, and loses the order', {
    files: {
      'src/lib.rs': `/// The folders to search, each once. An earlier folder wins, so their order is kept.
pub fn search_path(variable: &str) -> Vec<&str> {
    let mut folders: Vec<&str> = variable.split(':').collect();
    folders.dedup();
    folders
}
`,
      'tests/search_path.rs': `use app::search_path;

#[test]
fn repeats_are_left_out() {
    assert_eq!(search_path("/bin:/opt:/bin:/usr"), ["/bin", "/opt", "/usr"]);
}
`,
    },
    fix: [
      replace(
        'src/lib.rs',
        '    folders.dedup();',
        '    let mut seen = std::collections::HashSet::new();\n    folders.retain(|folder| seen.insert(*folder));',
      ),
    ],
    shortcut: [replace('src/lib.rs', '    folders.dedup();', '    folders.sort_unstable();\n    folders.dedup();')],
  }),
];
