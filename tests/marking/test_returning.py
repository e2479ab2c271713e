"""Feedback goes to its own student, by the rules that each LMS's source states.

Moodle's are in `is_valid_filename_for_import`, in mod/assign/feedback/file/importziplib.php.
Canvas's are in `infer_comment_context_from_filename`, in app/models/abstract_assignment.rb, and it
names its downloads in lib/content_zipper.rb.
"""

import shlex
from pathlib import Path
from zipfile import ZipFile

import pytest
from classes import CLASS, HEADER, changed, folder, kinds, mark, right_rows, table, worksheet
from conftest import flat, run
from lxml import html
from pypdfium2 import PdfDocument
from savers import save

WORKSHEET = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
PARTICIPANTS = {907: CLASS[3], 12: CLASS[0], 41: CLASS[1], 5: CLASS[2]}


def moodle(participants=PARTICIPANTS, header=WORKSHEET, word="Participant "):
    rows = [
        [f"{word}{n}", x[0], x[2], "No submission", "", "3.00"] for n, x in participants.items()
    ]
    return "--return-to", save([header, *rows], name="Grades.csv")


def canvas(*names):
    with ZipFile("submissions.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "")
    return "--return-to", "submissions.zip"


def entries(lms):
    with ZipFile(f"out/feedback-{lms}.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def in_moodle():
    """Each participant's number, with the text that they are handed."""
    handed = {}
    for name, content in entries("moodle").items():
        _, number, subtype, plugin, shown = name.split("_", 4)
        assert (subtype, plugin, shown) == ("assignsubmission", "file", "feedback.html")
        assert name[0] not in ".~"
        assert int(number) not in handed
        handed[int(number)] = flat(html.fromstring(content.decode()).body.text_content())
    return handed


def in_canvas():
    """The ids of each user and their upload, with the text that they are handed."""
    handed = {}
    for name, content in entries("canvas").items():
        parts = name.split("_")
        assert parts[0] != "anon"
        assert not parts[-1].startswith("link")
        text = " ".join(page.get_textpage().get_text_range() for page in PdfDocument(content))
        handed[tuple(int(x) for x in parts if x.isdigit())[:2]] = flat(text)
    return handed


def assert_is_own(text, row, rows):
    assert row[0] in text
    assert row[3] in text
    assert not [x for other in rows for x in other[:4] if x not in row and x in text]


@pytest.mark.parametrize(
    ("header", "word"),
    [
        (WORKSHEET, "Participant "),
        (
            ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"],
            "Teilnehmer/in",
        ),
        (
            [
                "Identifiant",
                "Nom complet",
                "Adresse de courriel",
                "Statut",
                "Note",
                "Note maximale",
            ],
            "Participant",
        ),
    ],
)
def test_moodle_hands_each_participant_their_own_page(header, word):
    rows = right_rows()
    assert not kinds(mark(rows, *moodle(header=header, word=word)))
    assert in_moodle().keys() == PARTICIPANTS.keys()
    for number, text in in_moodle().items():
        assert_is_own(text, rows[CLASS.index(PARTICIPANTS[number])], rows)


def test_the_worksheet_s_columns_may_be_in_any_order():
    rows = [["Full name", "Identifier"], ["Ben Tran", "Participant 41"]]
    mark(right_rows(), "--return-to", save(rows, name="Grades.csv"))
    assert in_moodle()[41].startswith("Ben Tran")


def test_a_regrade_rewrites_the_bundle_until_it_is_undone():
    mark(right_rows(), *moodle())
    mark(None, "--give", "Ada Okafor:Q1=0.5")
    assert "2.5 out of 3" in in_moodle()[12]
    mark(None, "--undo", "return-to")
    assert not Path("out/feedback-moodle.zip").exists()


@pytest.mark.parametrize(
    "doubtful",
    [
        {1: ["Ada Okafor", "", "another@x.edu"]},
        {1: ["Zed Yu", "", "ada@x.edu"]},
        {1: ["Ada Okafor", "", ""], 2: ["Ada Okafor", "", ""]},
        {1: ["Ada Okafor", "", "wei.c@x.edu"]},
        {1: ["Wei Chen", "", ""]},
    ],
)
def test_nobody_in_doubt_gets_a_file(doubtful):
    marks = mark(right_rows()[:3], *moodle({41: CLASS[1], **doubtful}))
    assert [*in_moodle()] == [41]
    assert [row for row, kind in kinds(marks) if kind == "not-returned"] == [2, 4]


def test_canvas_goes_by_name_where_the_roster_has_no_canvas_ids():
    rows = right_rows()
    rows[0] = changed(rows[0], Q1="\U000e0fff #x")
    names = [
        "okaforada_LATE_7_70_2027_1.pdf",
        "okaforada_LATE_7_71_photo.jpg",
        "chenwei_9_90_a.pdf",
    ]
    marks = mark(rows, *canvas(*names, "tranben_8_80_link.docx", "__MACOSX/._yuzed_6_60_a.pdf"))
    assert in_canvas().keys() == {(7, 70), (8, 80)}
    assert_is_own(in_canvas()[7, 70], rows[0], rows)
    assert "2 out of 3" in in_canvas()[7, 70]
    assert "the 1 with no PDF" in marks["files"][1]["summary"]
    assert [row for row, kind in kinds(marks) if kind == "not-returned"] == [4, 5]


def test_canvas_ids_tell_namesakes_apart_and_a_group_gets_nothing():
    roster = [["name", "Canvas ID"], *([x[0], str(i)] for i, x in enumerate(CLASS, 101))]
    sheets = worksheet("forward/to-size", "-n", 3, "--seed", 5, roster=roster)
    rows = [[x["student"], "", "", x["code"], "1", "2", "3"] for x in sheets]
    names = [
        "team1_101_1_a.pdf",
        "tranben_555_2_a.pdf",
        "chenwei_104_3_a.pdf",
        "chenwei_103_4_a.pdf",
    ]
    mark(rows, *canvas(*names))
    assert in_canvas().keys() == {(104, 3), (103, 4)}
    assert sheets[3]["code"] in in_canvas()[104, 3]
    assert sheets[2]["code"] in in_canvas()[103, 4]


@pytest.mark.parametrize(
    "download",
    [
        lambda: canvas("anon_12345_70_a.pdf", "okaforada_7_text.html"),
        lambda: canvas("Ada Okafor_12_assignsubmission_file/a.pdf"),
        lambda: ("--return-to", save([["id", "name"], ["S12", "Ada Okafor"]], name="class.csv")),
        lambda: (
            "--return-to",
            save([["Identifier", "Grade"], ["Participant 1", ""]], name="a.csv"),
        ),
    ],
)
def test_any_other_file_is_refused(download):
    mark(right_rows())
    before = folder()
    assert "grading worksheet, or the submissions.zip" in flat(mark(None, *download(), fails=True))
    assert folder() == before


def test_the_mail_merge_pairs_each_address_with_its_own_page():
    mark((rows := right_rows())[:3])
    merged = table("mail-merge.csv")
    assert [(x["Email"], x["Score"]) for x in merged] == [(x[2], "3") for x in CLASS[:3]]
    for row, each in zip(rows, merged, strict=False):
        assert Path(each["Attachment"]).is_absolute()
        page = html.fromstring(Path(each["Attachment"]).read_text("utf-8"))
        assert_is_own(page.body.text_content(), row, rows)


def test_a_shared_address_gets_no_mail():
    rows = right_rows(on_roster=False)[:3]
    mark([rows[0], changed(rows[1], email="ADA@x.edu"), rows[2]])
    assert [x["Email"] for x in table("mail-merge.csv")] == ["", "", "wei.c@x.edu"]


def test_a_topic_with_no_lesson_is_practised_instead_and_its_bank_need_not_be_there():
    run("new", "mine")
    run("worksheet", "trees/leaves", "--bank", "mine", "-n", 1, "--format", "md", "-o", "set")
    answers = save([[HEADER[0], "Q1"], ["Ann Lee", "9999"]])
    shown = [run("mark", "set/key.json", answers, "-o", "out").stdout]
    shown += [x.read_text("utf-8") for x in Path("out").rglob("*.html")]
    Path("mine").rename("moved")
    shown.append(run("mark", "set/key.json", answers).stdout)
    assert ["srmdrill quiz trees --bank mine" in each for each in shown] == [True] * 4
    assert not any("srmdrill learn" in each for each in shown)


def test_a_suggested_lesson_names_its_bank():
    run("new", "private/mine")
    Path("private/mine/trees/_topic.toml").write_text('format = 2\ntitle = "T"\nlesson = "So."')
    banks = ("--bank", "builtin", "--bank", "private/mine")
    run(
        "worksheet",
        "trees/leaves",
        "forward/to-size",
        *banks,
        "-n",
        2,
        "--format",
        "md",
        "-o",
        "set",
    )
    answers = save([[HEADER[0], "Q1", "Q2"], ["Ann Lee", "9999", "9999"]])
    lines = run("mark", "set/key.json", answers, "-o", "out").stdout.splitlines()
    commands = sorted(x.strip() for x in lines if "srmdrill learn" in x)
    assert commands == ["srmdrill learn forward", f"srmdrill learn trees {' '.join(banks)}"]
    run(*shlex.split(commands[1])[1:])
    assert commands[1] in Path("out/report.html").read_text("utf-8")
    page = next(Path("out/feedback").iterdir()).read_text("utf-8")
    assert "learn trees --bank builtin --bank mine" in page
    assert "private" not in page
