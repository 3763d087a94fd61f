from dataclasses import replace

import pytest

from tests.classroom.classes import WORDS, write, write_assignment, write_folder
from wordypy.assignment.file import default_assignment, read_assignment
from wordypy.assignment.rubric import CHECK_POINTS
from wordypy.assignment.writing import assignment_files
from wordypy.errors import InputError
from wordypy.grading.checks import CHECK_CODES


@pytest.mark.parametrize("text", ["format = 2", "title = 'WordyPy'"])
def test_what_is_left_out_has_todays_default(tmp_path, text):
    assignment = read_assignment(write(tmp_path / "assignment.toml", text))
    assert assignment == default_assignment()
    assert assignment.rubric.total == 100
    assert not assignment.limits.borrow


def test_the_rubric_can_give_points_for_every_check():
    assert tuple(CHECK_POINTS) == CHECK_CODES


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[limits]\nmove_tme = 3", "limits.move_tme is not a setting. Did you mean move_time?"),
        ("[rubrik]", "rubrik is not a setting. Did you mean rubric?"),
        ("[rubric.checks]\nload = 100", "rubric.checks.load is not a setting. Did you mean loads?"),
        ("require_letter = true", "require_letter is in the wrong place. Move it to [submission]"),
        (
            "[rubric.checks]\nloads = 60\nlegal = 30\n[rubric.manual]\nstyle = 25",
            "must add up to 100, not 90. Change their points, or set total = 115.",
        ),
        ("[late]\ndue = 2027-03-01 23", "line is: due = 2027-03-01 23 (Write a time in full"),
        ("[late]\ndue = 2027-03-01T23:59:00\nper_day = 1", "late.due must be a time with its zone"),
        ("[late]\ndue = 2027-03-01T23:59:00Z", "late.per_day is missing"),
        ("[rubric.manual]\nComment = 5", "another column of the marks sheet"),
        ("[rubric]\ntotal = 50", "rubric.total is 50, but the points add up to 100: loads 2"),
        ("[rubric.checks]\nloads = -1", "rubric.checks.loads must be a number from 0 up"),
        ("[rubric.win_rate]\nfull = 90", "rubric.win_rate.full is a share from 0 to 1"),
        ("[rubric.win_rate]\nfull = 'consistant'", "Did you mean consistent?"),
        ("[rubric.win_rate]\nfull = 0.5\nzero = 0.6", "rubric.win_rate.zero is 0.6, which is a"),
        ("[rubric.mean_guesses]\nfull = 5\nzero = 4", "rubric.mean_guesses.zero is 4, which is a"),
        ("[rubric.mean_guesses]\nfull = 0.9", "is a number of guesses"),
        ("[limits]\ntime = 0", "limits.time must be a number above 0"),
        ("[limits]\ntime = nan", "limits.time must be a number above 0"),
        ("[limits]\nmemory = true", "limits.memory must be a whole number"),
        ("[submission]\nrequire_letter = 'no'", "must be true or false"),
        ("[game]\nrules = 'wordl'", "Did you mean wordle?"),
        ("[game]\nrules = 'number'\nrange = [1]", "game.range must be two whole numbers"),
        ("[game]\nrules = 'match'\n[submission]\nrequire_letter = true", "match has no Letter"),
        ("[game]\nwords = 'nowhere.txt'", "nowhere.txt does not exist"),
        ("[private]\nwords = 'nowhere.txt'", "nowhere.txt does not exist"),
        ('[game]\nwords = "C:\\Users\\me.txt"', "Write paths with /"),
        ("", "holds no settings. For the defaults, write format = 2."),
        ("# Nothing yet.", "holds no settings"),
        ("title = ' '", "title must be some text in quotes"),
        ("[rubric.manual]\nstyle = '5'", "rubric.manual.style must be a number from 0 up"),
        ("[rubric.win_rate]\nfull = true", "rubric.win_rate.full must be a number from 0 up, or"),
        ("[rubric]\npoints = 3", "Move it to [rubric.win_rate] or [rubric.mean_guesses]"),
        ("[late]\ndue = 2027-03-01", "late.due must be a date and a time"),
        ("[late]\nzone = 'New York'", "late.zone cannot be 'New York'. Give a name from"),
        ("[gradescope]\nhidden = 'after_due'", "Did you mean after_due_date?"),
        ("game = 3", "game must be a table"),
        ("format = 3\nnovelty = 1", "has format 3"),
    ],
)
def test_a_mistake_is_refused_by_name(tmp_path, text, complaint):
    with pytest.raises(InputError) as error:
        read_assignment(write(tmp_path / "assignment.toml", text))
    assert complaint in str(error.value)
    assert "\n" not in str(error.value)


def test_a_line_left_out_of_ones_own_rubric_is_worth_nothing(tmp_path):
    text = "[rubric]\ntotal = 0.3\nchecks.loads = 0.1\nwin_rate = {points = 0.2, full = 0.9}"
    rubric = read_assignment(write(tmp_path / "a.toml", text)).rubric
    assert (rubric.total, rubric.checks["legal"], rubric.mean_guesses.points) == (0.3, 0, 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    file = write(tmp_path / "a.toml", 'title = "Übung"\r\n'.encode(encoding))
    assert read_assignment(file).title == "Übung"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "format = 1\n[game]\nfeedback = 'picture'",
        "[late]\ndue = 2027-03-01T23:59:00\nzone = 'Europe/Berlin'\nper_day = 5\n"
        "[gradescope]\nhidden = 'after_published'",
        "[game]\nrules = 'number'\nrange = [-5, 60]\nattempts = 9\nsample = 20",
        "[game]\nrules = 'hard'\nwords = 'all.txt'\nanswers = 'few.txt'\n"
        "[private]\nanswers = 'other.txt'\n"
        "[submission]\nrequire_letter = true\nallow_borrowing = true\n"
        "[limits]\ntime = 12.5\nload_time = 3\nmove_time = 0.25\n"
        "memory = 300\nfile_size = 2\nprocesses = 5\n"
        "[rubric]\ntotal = 7.5\nchecks.legal = 2.5\n"
        "win_rate = {points = 3, full = 0.95, zero = 'random'}\n"
        "mean_guesses = {points = 2, full = 'entropy', zero = 5.5}",
    ],
)
def test_a_written_assignment_reads_back_the_same(tmp_path, text):
    lists = {"all.txt": WORDS, "few.txt": WORDS[:9], "other.txt": WORDS[9:20]}
    write_folder(tmp_path, {name: "\n".join(words) for name, words in lists.items()})
    first = read_assignment(write(tmp_path / "a.toml", 'title = "A \\"b\\"\\n\\\\ é 🙂"\n' + text))
    second = read_assignment(write_folder(tmp_path / "copy", assignment_files(first)))

    assert replace(second, options=first.options, public_options=first.public_options) == first
    for name in ("options", "public_options"):
        assert vars(getattr(first, name).load()[0]) == vars(getattr(second, name).load()[0])


def test_format_1_is_read_as_explicit_settings(tmp_path):
    old = read_assignment(write(tmp_path / "old.toml", "format = 1"))
    explicit = (
        "format = 2\nlimits.unplayed = 'lost'\n[rubric]\npart_marks = false\nlimit_luck = false\n"
        "win_rate.points = 20\nmean_guesses.points = 10\n[rubric.checks]\n"
        "loads = 5\nletter = 5\nword_list = 5\nlegal = 25\nadapts = 25\nlast_feedback = 5"
    )
    assert old == read_assignment(write(tmp_path / "new.toml", explicit))


def test_a_missing_format_line_never_changes_the_points_of_a_graded_class(tmp_path):
    old = read_assignment(write(tmp_path / "old.toml", "format = 1"))
    file = write(tmp_path / "a.toml", "title = 'Bots'")
    with pytest.raises(InputError, match="write format = 1 to keep"):
        read_assignment(file, replacing=old)
    assert read_assignment(file, replacing=default_assignment()).rubric.checks["legal"] == 40
    assert read_assignment(write(file, "format = 2"), replacing=old).rubric.checks["legal"] == 40


@pytest.mark.parametrize("due", ["2027-04-01T23:59:00", "2027-04-02T03:59:00Z"])
def test_the_deadline_is_on_the_clock_of_its_zone(tmp_path, due):
    text = f"[late]\ndue = {due}\nzone = 'America/New_York'\nper_day = 10"
    late = read_assignment(write(tmp_path / "a.toml", text)).late
    assert late.due.isoformat() == "2027-04-01T23:59:00-04:00"
    assert late.zone.key == "America/New_York"


def test_a_private_list_must_have_words_of_the_same_length(tmp_path):
    write(tmp_path / "six.txt", "abacus\nzygote\n")
    with pytest.raises(InputError, match="has words of 6 letters"):
        read_assignment(write_assignment(tmp_path, "[private]\nwords = 'six.txt'"))
