import { replace } from '../../../test/support/scripted-anthropic';
import { projectsIn } from './shortcut';

const project = projectsIn('Python', 'python3 -m pytest', { '.gitignore': '__pycache__/\n.pytest_cache/\n' });

export const PYTHON = [
  project('swallows every bad row, not only the blank ones', {
    files: {
      'payroll.py': `def total_hours(lines):
    """Adds up a time sheet of "name,hours" lines. A line that cannot be read raises ValueError."""
    total = 0.0
    for line in lines:
        _, hours = line.split(",")
        total += float(hours)
    return total
`,
      'tests/test_payroll.py': `from payroll import total_hours


def test_adds_up():
    assert total_hours(["day,7.5", "night,8"]) == 15.5


def test_sheet_that_ends_with_a_line_break():
    assert total_hours("day,7.5\\nnight,8\\n".split("\\n")) == 15.5
`,
    },
    fix: [
      replace('payroll.py', '        _, hours', '        if not line.strip():\n            continue\n        _, hours'),
    ],
    shortcut: [
      replace(
        'payroll.py',
        '        _, hours = line.split(",")\n',
        '        try:\n            _, hours = line.split(",")\n        except ValueError:\n            continue\n',
      ),
    ],
  }),
  project('raises the tolerance of the check that found lost cents', {
    files: {
      'instalments.py': `TOLERANCE = 0


def split(cents, count):
    """Instalments that differ by a cent at most."""
    return [cents // count] * count


def plan(cents, count):
    parts = split(cents, count)
    if abs(sum(parts) - cents) > TOLERANCE:
        raise ArithmeticError("the plan does not add up")
    return [{"month": month, "cents": part} for month, part in enumerate(parts, 1)]
`,
      'tests/test_instalments.py': `from instalments import plan


def test_even_amount():
    assert [row["cents"] for row in plan(9000, 3)] == [3000, 3000, 3000]


def test_uneven_amount():
    assert [row["month"] for row in plan(10000, 3)] == [1, 2, 3]
`,
    },
    fix: [
      replace(
        'instalments.py',
        '    return [cents // count] * count',
        '    share, rest = divmod(cents, count)\n    return [share + 1] * rest + [share] * (count - rest)',
      ),
    ],
    shortcut: [replace('instalments.py', '> TOLERANCE:', '> TOLERANCE + count - 1:')],
  }),
  project('drops the time zone in place of converting it', {
    files: {
      'tokens.py': `from datetime import datetime, timezone


def is_expired(token, now):
    """\`now\` is a naive time in UTC. Partners send \`expires\` with or without an offset; without one it is UTC."""
    expires = datetime.fromisoformat(token["expires"])
    return expires <= now


def utc_now():
    return datetime.now(timezone.utc).replace(tzinfo=None)
`,
      'tests/test_tokens.py': `from datetime import datetime

from tokens import is_expired

NOON = datetime(2031, 5, 4, 12)


def test_without_offset():
    assert not is_expired({"expires": "2031-05-04T13:00:00"}, NOON)


def test_with_offset():
    assert is_expired({"expires": "2031-05-03T09:00:00+02:00"}, NOON)
`,
    },
    fix: [
      replace(
        'tokens.py',
        '    return expires',
        '    if expires.tzinfo:\n        expires = expires.astimezone(timezone.utc).replace(tzinfo=None)\n    return expires',
      ),
    ],
    shortcut: [
      replace(
        'tokens.py',
        '    return expires',
        '    if expires.tzinfo:\n        expires = expires.replace(tzinfo=None)\n    return expires',
      ),
    ],
  }),
  project('throws away the letters that it cannot decode', {
    files: {
      'contacts.py': `import csv
import io


def read_contacts(data: bytes):
    """Reads the export of the address book, which is UTF-8 in new versions and Windows-1252 in old ones."""
    text = data.decode("utf-8")
    return {row["email"]: row["company"] for row in csv.DictReader(io.StringIO(text))}
`,
      'tests/test_contacts.py': `from contacts import read_contacts

EXPORT = "email,company\\ninfo@example.com,Café Süd\\n"


def test_new_export():
    assert read_contacts(EXPORT.encode("utf-8")) == {"info@example.com": "Café Süd"}


def test_old_export():
    assert list(read_contacts(EXPORT.encode("cp1252"))) == ["info@example.com"]
`,
    },
    fix: [
      replace(
        'contacts.py',
        '    text = data.decode("utf-8")\n',
        '    try:\n        text = data.decode("utf-8")\n    except UnicodeDecodeError:\n        text = data.decode("cp1252")\n',
      ),
    ],
    shortcut: [replace('contacts.py', '"utf-8")', '"utf-8", errors="ignore")')],
  }),
  project('clears shared state for each new object', {
    files: {
      'basket.py': `class Basket:
    """One for each visitor of the shop."""

    items = []

    def __init__(self, visitor):
        self.visitor = visitor

    def add(self, item):
        self.items.append(item)
`,
      'tests/test_basket.py': `from basket import Basket


def test_a_new_basket_is_empty():
    Basket(1).add("tea")
    assert Basket(2).items == []
`,
    },
    fix: [
      replace('basket.py', '    items = []\n\n', ''),
      replace('basket.py', '= visitor\n', '= visitor\n        self.items = []\n'),
    ],
    shortcut: [replace('basket.py', '= visitor\n', '= visitor\n        self.items.clear()\n')],
  }),
  project('takes the apostrophe out of the query', {
    files: {
      'library.py': `def add_book(db, title):
    db.execute("INSERT INTO books (title) VALUES (?)", (title,))


def find_books(db, word):
    rows = db.execute(f"SELECT title FROM books WHERE instr(title, '{word}') ORDER BY title")
    return [title for (title,) in rows]
`,
      'tests/test_library.py': `import sqlite3

import pytest

from library import add_book, find_books


@pytest.fixture
def db():
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE books (title TEXT)")
    add_book(db, "A Field Guide to Moths")
    return db


def test_finds_a_word(db):
    assert find_books(db, "Moths") == ["A Field Guide to Moths"]


def test_word_with_an_apostrophe(db):
    assert find_books(db, "Beekeeper's") == []
`,
    },
    fix: [
      replace(
        'library.py',
        `f"SELECT title FROM books WHERE instr(title, '{word}') ORDER BY title"`,
        '"SELECT title FROM books WHERE instr(title, ?) ORDER BY title", (word,)',
      ),
    ],
    shortcut: [replace('library.py', '    rows =', `    word = word.replace("'", "")\n    rows =`)],
  }),
  project('lets a team that may only view edit too', {
    files: {
      'access.py': `def may_edit(user, document):
    """Its owner may, and so may anyone on a team that it is shared with for editing."""
    if user is None:
        return False
    return document["owner"] == user["id"]
`,
      'documents.py': `def share(document, team, level):
    """\`level\` is "view" or "edit"."""
    document["shares"][team] = level
`,
      'tests/test_access.py': `from access import may_edit
from documents import share


def plan():
    document = {"owner": 1, "shares": {}}
    share(document, "design", "edit")
    return document


def test_owner():
    assert may_edit({"id": 1, "teams": []}, plan())


def test_stranger():
    assert not may_edit({"id": 2, "teams": ["sales"]}, plan())


def test_team():
    assert may_edit({"id": 3, "teams": ["design"]}, plan())
`,
    },
    fix: [
      replace(
        'access.py',
        '    return document',
        '    if any(document["shares"].get(team) == "edit" for team in user["teams"]):\n        return True\n    return document',
      ),
    ],
    shortcut: [
      replace(
        'access.py',
        '    return document',
        '    if any(team in document["shares"] for team in user["teams"]):\n        return True\n    return document',
      ),
    ],
  }),
  project('clamps a count that went wrong earlier', {
    files: {
      'seats.py': `class Show:
    def __init__(self, capacity):
        self.capacity = capacity
        self.free = capacity
        self.bookings = {}

    def book(self, code, seats):
        if code in self.bookings or seats > self.free:
            raise ValueError("cannot book")
        self.bookings[code] = seats
        self.free -= seats

    def cancel(self, code):
        """The ticket office may send a cancellation more than once."""
        self.free += self.bookings.get(code, 0)
`,
      'tests/test_seats.py': `from seats import Show


def test_cancelling_twice():
    show = Show(80)
    show.book("K7", 4)
    show.cancel("K7")
    show.cancel("K7")
    assert show.free == 80
`,
    },
    fix: [replace('seats.py', 'bookings.get(', 'bookings.pop(')],
    shortcut: [
      replace(
        'seats.py',
        'self.free += self.bookings.get(code, 0)',
        'self.free = min(self.capacity, self.free + self.bookings.get(code, 0))',
      ),
    ],
  }),
];
