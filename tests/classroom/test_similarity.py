import ast
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.disguises import DISGUISES, ENGINE, SOLUTIONS, notebook, renamed
from benchmarks.similarity import our_scores, ranks
from tests.classroom import classes
from tests.classroom.classes import read_table, write_folder
from wordypy.assignment.starters import starter_text
from wordypy.classroom.pages.similar import compared_work, write_similar
from wordypy.classroom.record.gradebook import Grade
from wordypy.classroom.record.records import Student, Upload, digest
from wordypy.classroom.similarity import given
from wordypy.classroom.similarity.fingerprints import fingerprint
from wordypy.classroom.similarity.own_code import own_code
from wordypy.errors import InputError
from wordypy.submissions.submission import Submission

HONEST = {f"s{number}": code for number, code in enumerate(SOLUTIONS)}


@pytest.fixture
def compare(tmp_path):
    """The rows of similar.csv for these programs, each a script or a dictionary of files."""

    def compare(programs, groups=()):
        work, students = {}, []
        for who, code in programs.items():
            files = code if isinstance(code, dict) else {"bot.py": code}
            work[digest(files)] = {path: text.encode() for path, text in files.items()}
            upload = Upload(digest(files), "", list(files))
            students.append(Student(who, who, upload=upload, group=dict(groups).get(who, "")))
        write_similar(tmp_path, students, lambda one: Submission("", work[one.key]), "Bots")
        return [tuple(row.values()) for row in read_table(tmp_path / "similar.csv")]

    return compare


def alike(rows, least=0.5):
    return [(first, second) for first, second, score, _ in rows if float(score) >= least]


@pytest.mark.slow
@pytest.mark.parametrize(
    "disguise",
    [pytest.param(name, marks=() if "," in name else pytest.mark.slow) for name in DISGUISES],
)
def test_every_disguised_copy_ranks_above_every_honest_pair(disguise):
    assert ranks(our_scores, DISGUISES[disguise]) == [1] * len(SOLUTIONS)


def test_one_program_is_found_however_it_is_handed_in(compare):
    code = SOLUTIONS[6]
    helper, bot = code.split("class Counting")
    copies = {
        "s6": code,
        "bytes": code,
        "crlf": code.replace("\n", "\r\n"),
        "renamed": renamed(code),
        "notebook": {"bot.ipynb": notebook(code)},
        "pdf": {"bot.py": code, "report.pdf": "%PDF-1.4"},
        "split": {
            "a.py": helper,
            "b.py": "import a\nclass X" + bot.replace("colours", "a.colours"),
        },
    }
    rows = compare(HONEST | copies)
    assert len(alike(rows, 0.95)) == len(alike(rows)) == 21
    assert {who for pair in alike(rows) for who in pair} == set(copies)
    assert [row[2] for row in rows] == sorted((row[2] for row in rows), reverse=True)


@pytest.mark.parametrize(
    "slip",
    [
        lambda line: line + " (",
        lambda line: line.removesuffix(":") + ' "',
        lambda line: " " + line,
        lambda line: line[1:],
        lambda line: "\t" + line.lstrip(),
        lambda line: f"<<<<<<< HEAD\n{line}\n=======\n>>>>>>> theirs",
    ],
)
def test_a_slip_on_any_line_hides_no_other_statement(slip):
    def statements(code):
        return len(fingerprint(own_code({"bot.py": code.encode()})))

    lines = SOLUTIONS[7].splitlines()
    for index, line in enumerate(lines):
        broken = "\n".join([*lines[:index], slip(line), *lines[index + 1 :]])
        assert statements(broken) >= statements(SOLUTIONS[7]) - 1, broken


def test_a_copy_that_does_not_parse_is_listed_first(compare):
    rows = compare(HONEST | {"typo": renamed(SOLUTIONS[6]) + '\nprint("done"'})
    assert rows[0] == ("s6", "typo", "1.000", "student")


def test_a_repair_is_compared_as_well_as_what_was_handed_in(tmp_path):
    uploads = {who: Upload(who, who, []) for who in HONEST}
    grades = [Grade(Student(who, who, upload=uploads[who])) for who in HONEST]
    repair = SimpleNamespace(upload=uploads["s7"])
    grades.append(Grade(Student("al", "Al", upload=uploads["s6"]), repair=repair))

    def read(work):
        return Submission("", {"bot.py": HONEST[work.key].encode()})

    write_similar(tmp_path, compared_work(grades), read, "")
    rows = [tuple(row.values()) for row in read_table(tmp_path / "similar.csv")]
    assert sorted(alike(rows)) == [("s6", "al"), ("s7", "al")]
    assert len({frozenset(row[:2]) for row in rows}) == len(rows)
    assert "s7 and Al (repaired)" in (tmp_path / "similar.html").read_text()


def test_a_students_closest_pair_is_kept_however_little_it_shares(compare):
    rows = [row for row in compare(HONEST) if row[3] == "student"]
    assert {who for row in rows for who in row[:2]} == set(HONEST)
    assert 0 < float(rows[-1][2]) < 0.05


def test_the_starter_an_engine_and_the_courses_own_code_make_no_pair(compare):
    lecture = SOLUTIONS[9] + SOLUTIONS[3]
    programs = {f"s{n}": SOLUTIONS[n] + lecture for n in (0, 1, 2, 6, 7, 8)}
    programs |= {f"e{n}": SOLUTIONS[n] + ENGINE for n in (5, 11)}
    programs |= {f"blank{n}": starter_text("a.py", course=n > 1) for n in range(4)}
    assert alike(compare(programs), 0.3) == []


def test_a_group_is_no_pair_and_is_compared_once(compare):
    code = SOLUTIONS[7]
    programs = {"al": code, "bo": code, "cy": renamed(code), "di": code + "\n"}
    rows = compare(programs, dict.fromkeys(["al", "bo", "cy"], "Red"))
    assert alike(rows) == [("al", "di"), ("cy", "di")]


def test_our_own_bots_and_the_tutorial_are_named_as_the_source(compare):
    step = given.tutorial_steps()["tutorial step 6"]
    bot = renamed(given.reference_bots()["frequency_bot.py"])
    rows = compare(HONEST | {"al": step, "bo": renamed(step), "cy": bot})
    assert sorted((first, second, kind) for first, second, s, kind in rows if float(s) > 0.5) == [
        ("al", "tutorial step 6", "tutorial"),
        ("bo", "tutorial step 6", "tutorial"),
        ("cy", "frequency_bot.py", "reference"),
    ]


def test_a_pasted_solver_is_named_as_the_source(compare):
    ours = given.solver()
    whole = {name.replace("/", "/my_"): ours[name] for name in ours if name.startswith("solver/")}
    rows = compare(HONEST | {"al": ours["solver/choose.py"] + SOLUTIONS[0], "bo": whole})
    assert sorted((first, second) for first, second, _, kind in rows if kind == "reference") == [
        ("al", "solver/choose.py"),
        ("bo", "the solver"),
    ]


def test_students_text_stays_text_and_odd_code_stops_nothing(compare, tmp_path):
    code = SOLUTIONS[7].replace("good = True", "good = True  # <script>alert(1)</script>")
    odd = {"deep": "x = " + "+".join("1" * 900), "huge": "x = 0x" + "f" * 9000, "empty": ""}
    rows = compare({"=al": code, "<i>bo": code, "broken": "def f(:\n" * 300} | odd)
    assert rows == [("'=al", "<i>bo", "1.000", "student")]
    page = (tmp_path / "similar.html").read_text()
    assert "<script>" not in page and "<i>" not in page
    assert "was not compared: broken" in page
    assert page.count('class="alike"') > 40


@pytest.mark.slow
def test_unchanged_work_is_not_read_again_but_unreadable_work_is(tmp_path):
    reads = []

    def read(work):
        reads.append(work.key)
        if work.key == "lost":
            raise InputError("It is gone.")
        return Submission("", {"bot.py": b""})

    for key in ("old", "old", "new", "lost", "lost"):
        write_similar(tmp_path, [Student("al", "Al", upload=Upload(key, key, []))], read, "")
    assert reads == ["old", "new", "lost", "lost"]


@pytest.mark.slow
def test_a_graded_class_has_the_ranking_and_exports_its_own_code(tmp_path, run, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = SOLUTIONS[11]
    files = {"al.py": code + ENGINE, "bo/bot.ipynb": notebook(code), "cy.py": starter_text("a.py")}
    write_folder(Path("class"), files | {"bo/my_bot.py": starter_text("a.py")})
    run("grade", "class", "--out", "out", "--assignment", classes.write_assignment(tmp_path))
    assert read_table("out/similar.csv") == [
        {"first": "al", "second": "bo", "similarity": "1.000", "kind": "student"}
    ]
    assert 'href="similar.html"' in Path("out/class.html").read_text()
    assert "al and bo, is 100% alike" in Path("out/class.html").read_text()
    assert "cy handed in no code but the starter's" in run("export", "out", "--to", "sources")
    scripts = {
        path.name: ast.dump(ast.parse(path.read_text())) for path in Path("out/sources").iterdir()
    }
    assert scripts == dict.fromkeys(["al.py", "bo.py"], ast.dump(ast.parse(code)))
