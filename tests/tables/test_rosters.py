from pathlib import Path

import pytest
import xlsxwriter
from conftest import flat, run
from hypothesis import given, settings
from hypothesis import strategies as st
from savers import SAVERS, save, typed, workbook, zipped

from srmdrill import SrmdrillError
from srmdrill.tables.roster import read_roster
from srmdrill.tables.students import Student
from srmdrill.tables.table import Named

CLASS = [("José García", "0012"), ("O'Neil, Zoë", "0013"), ("Ann Lee", "14"), ("Ann Lee", "15")]


@pytest.mark.parametrize("how", SAVERS)
def test_however_it_is_saved(how):
    roster = read_roster(save([("Name", "Student ID"), *CLASS], SAVERS[how]))
    assert [(each.name, each.id) for each in roster.students] == CLASS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("Windows-1252", ["Hélène Côté", "Zoë Müller"]),
        ("Windows-1250", ["Łukasz Wałęsa", "Małgorzata Kamińska"]),
        ("Windows-1251", ["Иван Петров", "Анна Смирнова"]),
    ],
)
def test_the_computers_own_code_page_is_read_and_named(encoding, names, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: encoding)
    content = f"name,id\r\n{names[0]},41\r\n{names[1]},42\r\n"
    (path := Path("class.csv")).write_bytes(content.encode(encoding))
    roster = read_roster(path)
    assert [each.name for each in roster.students] == names
    assert f"seems to be {encoding}: {names[0].split()[0]!r}" in roster.account.summary
    path.write_bytes(content.encode())
    assert "encoding" not in read_roster(path).account.summary


@pytest.mark.parametrize("name", ["José Núñez", "Hélène Côté", "Søren Åberg", "João Gonçalves"])
def test_one_accented_name_in_a_western_class_keeps_its_spelling(name):
    names = [*(f"{a} {b}" for a in ("Ann", "Bo", "Wei") for b in ("Lee", "Patel", "Smith")), name]
    (path := Path("class.csv")).write_bytes("\r\n".join(["name", *names]).encode("cp1252"))
    assert [each.name for each in read_roster(path).students] == names


def test_another_regions_code_page_is_shown_as_it_was_read(monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1252")
    (path := Path("class.csv")).write_bytes("name,id\r\nAnn Wałęsa,41\r\n".encode("cp1250"))
    roster = read_roster(path)
    assert repr(roster.students[0].name.split()[1]) in roster.account.summary
    assert "save it as CSV UTF-8" in roster.account.summary


def test_a_canvas_export():
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1 (77)"],
        ["", "", "", "", "", "Manual Posting"],
        ["    Points Possible", "", "", "", "", "10.00"],
        ["Lee, Ann", "501", "0012", "alee", "STAT 301", "9.00"],
        ["Student, Test", "999", "", "abc123", "STAT 301", ""],
    ]
    roster = read_roster(save(rows))
    assert roster.students == [Student("Lee, Ann", "0012", "", "alee", "501", "STAT 301")]
    assert [each.row for each in roster.account.passed_over] == [2, 3, 5]


@pytest.mark.parametrize("names", [("First name", "Last name"), ("Name", "Surname")])
def test_a_moodle_export(names):
    rows = [[*names, "ID number", "Email address", "Groups"], ["Ann", "Lee", 12, "a@x.edu", ""]]
    assert read_roster(save(rows, workbook)).students == [Student("Ann Lee", "12", "a@x.edu")]


@pytest.mark.parametrize("title", ["", "STAT 301\n\n", "Class list\n"])
def test_a_plain_list(title):
    Path("names.txt").write_text(f"{title}Lee, Ann\n\nBo\nJosé García\nBo\n")
    names = [each.name for each in read_roster(Path("names.txt")).students]
    assert names == ["Lee, Ann", "Bo", "José García", "Bo"]


def locked(archive):
    flags = archive.index(b"PK\1\2") + 8
    return archive[:flags] + b"\1" + archive[flags + 1 :]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"name\n", "no students"),
        (b"id,email\n1,a@x.edu\n", "no column of names"),
        (b"Ann Lee,12\nBo Tran,13\n", "Add a first row"),
        (b"name,id\nLee, Ann,12\n", "Row 2 of roster has more cells"),
        (b'name,id\n"Ann,1\nBo,2\n', "Row 2 of roster opens a quote"),
        (b"name,id\n,12\n", "Row 2 of roster has no name"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
        (locked(zipped([["name"], ["Ann"]])), "encrypted"),
        (b"<html>\n<tr><td>Ann Lee</td></tr>\n</html>", "web page"),
        (b"{\\rtf1\\ansi\nAnn Lee\\par\n}", "document"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "cannot be read"),
        (b"name\n" + b"Ann\n" * 50_001, "over 50,000 rows"),
        (b"name,id" + b",x" * 2000, "over 2,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_explained(content, message):
    Path("roster").write_bytes(content)
    with pytest.raises(SrmdrillError, match=message):
        read_roster(Path("roster"))


def test_lists_pasted_together_lose_no_one():
    rows = [["name", "id"], ["Ann", 1], ["name", "id"], ["Bo", 2], ["Total: 2", ""]]
    assert [each.name for each in read_roster(save(rows)).students] == ["Ann", "Bo"]


def test_a_class_on_two_sheets_is_refused():
    with xlsxwriter.Workbook("roster.xlsx") as book:
        for section in ("Morning", "Evening"):
            book.add_worksheet(section).write_column(0, 0, ["name", f"{section} Ann"])
    with pytest.raises(SrmdrillError, match="'Morning' and 'Evening'"):
        read_roster(Path("roster.xlsx"))
    roster = read_roster(Path("roster.xlsx"), Named(tab="evening"))
    assert roster.students == [Student("Evening Ann")]
    assert "not 'Morning'" in roster.account.summary


def test_a_stray_cell_far_out_is_named():
    with xlsxwriter.Workbook("roster.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "Ann"])
        sheet.write("XFD9000", "x")
    with pytest.raises(SrmdrillError, match="cell XFD9000"):
        read_roster(Path("roster.xlsx"))


def read(content, **named):
    return read_roster(typed(content), Named(**named))


def who(content, **named):
    return " / ".join(f"{x.name}:{x.id}".strip(":") for x in read(content, **named).students)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Role / Ann Lee,Student / Bob Ray,Student / Di Oz,TA", "Ann Lee / Bob Ray / Di Oz"),
        ("Role,Name / Student,Ann Lee / Student,Bob Ray", "Ann Lee / Bob Ray"),
        ("Name,Type / Ann Lee,Learner / Bob Ray,Participant", "Ann Lee / Bob Ray"),
        ("Name,Role,Contact / Ann Lee,Student,Email / Bo Ng,TA,Phone", "Ann Lee / Bo Ng"),
        ("name,id / Ann,1 / Student,2 / Name,3 / Bo,4", "Ann:1 / Student:2 / Name:3 / Bo:4"),
        ("Last Name,First Name,Student # / Smith,Ada,7100", "Ada Smith:7100"),
        ("Last Name,First Name,Student / Smith,Ada,7100", "Ada Smith:7100"),
        ("Student Last Name,Student First Name,Student No. / Smith,Ada,7", "Ada Smith:7"),
        ("Student,ID,Section / Ada,0041,S1", "Ada:0041"),
        ("No.,Name,Year / 1,Ada Fay,2027 / 2,Bo Ng,2028", "Ada Fay / Bo Ng"),
        ("Name,SID / Ada,7100", "Ada:7100"),
        ("Name,UIN / Ada,7100", "Ada:7100"),
        ("#,Name,ID,Student ID / 1,Ada,55,7100", "Ada:7100"),
        ("Name,Matrikelnr. / Ada,7100.0", "Ada:7100"),
        ('Name,ID / Ada,="0041" / Bo,\'0042', "Ada:0041 / Bo:0042"),
        ("Nom;Prénom;N° étudiant / Martin;Léa;21", "Léa Martin:21"),
        ("Name;Vorname;Matrikelnummer / Thomas;Thomas;21", "Thomas Thomas:21"),
        ("Name,Surname / Ann,Annan / Bo Lee,Lee", "Ann Annan / Bo Lee"),
        ("Nombre,Primer apellido,Segundo apellido / Eva,Gil,Paz", "Eva Gil Paz"),
        ("First name,Last name / Na,Li / Chris,Null", "Na Li / Chris Null"),
        ("name / Ann / Bo / Name,ID / Cy,3", "Ann / Bo / Cy:3"),
        ("name,id / Ann,1 / Group,Student,SID / B,Bo Ng,2", "Ann:1 / Bo Ng:2"),
        ("Students / Name / Ann / Bo", "Ann / Bo"),
        ("Name:,STAT 301 / Term,Fall / Name,ID / Ann,1", "Ann:1"),
        ("name,id / Section 1 / Ann,1 / Section 2 / Bo,2", "Ann:1 / Bo:2"),
        ("name,id / Ann,1, / Bo,2, / Cy,3,", "Ann:1 / Bo:2 / Cy:3"),
        ("name,id / Ann,N/A / Bo,n/a / Cy,? / Di,none / Ed,0", "Ann / Bo / Cy / Di / Ed"),
        ("name,id / Ann Lee,1 / Bo,2 / Ann Lee,1", "Ann Lee:1 / Bo:2"),
        ("FIRST,LAST,ID / SID,RAO,A001", "SID RAO:A001"),
        ("Name,Major,Status / Ann Lee,Math, Enrolled ", "Ann Lee"),
        ("Lee, Ann / Key, J / Answer Key", "Lee, Ann / Key, J"),
        ("Ann / Sid / Bo", "Ann / Sid / Bo"),
        ("First name,Last name,ID / Sid,Rao,A001 / Na,Li,A002", "Sid Rao:A001 / Na Li:A002"),
        ("Name,Type,Seat / Ann Lee,Student,A1 / Bo Ng,Student,A2", "Ann Lee / Bo Ng"),
        ("Email:,oz@x.edu / Name / Ann", "Ann"),
        ('Name,Major,Club,Home / "Lee, Ann", Math, Chess,"Rome, GA"', "Lee, Ann"),
        ("Lee, Ann / Student, Test / Ray, Bob", "Lee, Ann / Ray, Bob"),
    ],
)
def test_who_is_read(content, expected):
    assert who(content) == expected


ANN = Student("Ann Lee", "0012", "a@x.edu")
EXPORTS = {
    "Canvas, with an assignment that is called a section": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Section 2 (88),Name (89),Code (90) / "
        '"Lee, Ann",501,0012,alee,STAT 301,9.00,1.00,2.00',
        Student("Lee, Ann", "0012", "", "alee", "501", "STAT 301"),
    ),
    "Canvas, with the names apart": (
        "LastName,FirstName,ID,SIS Login ID,Section /     Points Possible,,,, / Lee,Ann,501,al,S1",
        Student("Ann Lee", "", "", "al", "501", "S1"),
    ),
    "Moodle in French": (
        "Prénom,Nom de famille,Numéro d’identification,Institution,Adresse de courriel / "
        "Ann,Lee,0012,,a@x.edu",
        ANN,
    ),
    "Moodle in German": (
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Rollen / Ann,Lee,0012,a@x.edu,Teilnehmer/in",
        ANN,
    ),
    "Moodle in Spanish": (
        "Nombre,Apellido(s),Número de ID,Dirección de correo / Ann,Lee,0012,a@x.edu",
        ANN,
    ),
    "Blackboard": (
        "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tPF [Total Pts: 2 Score] |574 / "
        "Lee\tAnn\talee\t0012\t2027-01-05 10:30:00\t2.00",
        Student("Ann Lee", "0012", login="alee"),
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator / "
        "#0012,#alee,_,Ann Lee,a@x.edu,#",
        Student("Ann Lee", "0012", "a@x.edu", "alee"),
    ),
    "Gradescope": (
        "Name,First Name,Last Name,SID,Email,Sections,Total Score,Submission ID / "
        "Ann Lee,Ann,Lee,0012,a@x.edu,,8.0,128746829",
        ANN,
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Week 1 / Date,,,5 Jan / Points,,,100 / "
        "Class average,,,90 / Lee,Ann,a@x.edu,90",
        Student("Ann Lee", email="a@x.edu"),
    ),
    "WeBWorK": (
        "NO OF FIELDS,,,,,, / SET NAME,,,,,,Week 5 / PROB VALUE,,,,,,3 / "
        "STUDENT ID ,login ID ,LAST NAME ,FIRST NAME ,SECTION ,RECITATION ,total / "
        "0012 ,alee ,Lee ,Ann ,,,2",
        Student("Ann Lee", "0012", login="alee"),
    ),
    "MyLab": (
        "Last name,First name,Email,Log-in,Student_ID,HW 1 / Lee,Ann,a@x.edu,alee,0012,90",
        Student("Ann Lee", "0012", "a@x.edu", "alee"),
    ),
    "a user id that is a login": (
        "Name,User ID / Ann Lee,alee2",
        Student("Ann Lee", login="alee2"),
    ),
    "a user id that is a number": ("Name,User ID,Email / Ann Lee,0012,a@x.edu", ANN),
    "e-mails under an unknown heading": ("name,id,Sähköposti / Ann Lee,0012,a@x.edu", ANN),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports(tool):
    content, student = EXPORTS[tool]
    assert read(content).students == [student]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ann Lee,Student / Bob Ray,Student / Di Oz,TA", "no header says what"),
        ("Student,Ann Lee / Student,Bob Ray / TA,Di Oz", "no header says what"),
        ("Ann Lee, Student / Di Oz, Mentor", "no header says what"),
        ("Imię,Nazwisko / Jan,Kowalski", "no header says what"),
        ("Namn,ID / Eva Berg,12", "--name-column"),
        ("Name,Student / Ann Lee,yes / Bo Ng,no", "could each be the name"),
        ("Name,No. / Ada,7100", "--id-column B"),
        ("Nombre,Código / Ada,7100", "--id-column B"),
        ("Preferred Name,Last Name / Ann,Lee", "could be part of the name"),
        ("Who,Name / Ada,7100", "--name-column"),
        ("Name,PUID / Ada,7100 / Bo,7101", "--id-column B"),
        ("Name,Kennung / Ada,s7100 / Bo,s7101", "--id-column B"),
        ("Name,SID,UIN / Ada,7100,88", "could each be the id"),
        ("Name,ID,,Name,ID / Ann,1,,Bo,2", "could each be the name"),
        ("Efternamn,First name / Berg,Eva", "--name-column A --name-column B"),
        ("name,id / Ann,301 / Bo,301", "same id as row 2"),
        ("name,id / Ann,1.23457E+11", "Retype it as text"),
        ("name,id / #REF!,1", "Retype it as text"),
        ("name,id,email / Lee, Ann,12,", "cells out of place"),
        ("name,id,email / Lee, Ann,12", "cells out of place"),
        ("name,id / Ann,1 / Bo;2", "cells out of place"),
        ('name,id / Ann,"1 / Bo,2" / Cy,3', "opens a quote"),
    ],
)
def test_doubt_stops_the_run(content, message):
    with pytest.raises(SrmdrillError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "named", "expected"),
    [
        ("Imię,Nazwisko / Jan,Kowalski", {"name": ("imię", "Nazwisko")}, "Jan Kowalski"),
        ("Week 5 / 姓名,学号 / 陈伟,7100", {"name": ("姓名",), "id": "学号"}, "陈伟:7100"),
        ("Name,PUID / Ada,7100", {"id": "b"}, "Ada:7100"),
        ("Name,PUID / Ada,7100", {"id": "none"}, "Ada"),
        ("Name,SID,UIN / Ada,7100,88", {"id": "UIN"}, "Ada:88"),
        ("Name,Name / Ann,Prof. Oz", {"name": ("A",)}, "Ann"),
    ],
)
def test_options_settle_it(content, named, expected):
    assert who(content, **named) == expected


@pytest.mark.parametrize(
    ("content", "offered"),
    [
        ("Name,PUID / Ada,7100 / Bo,7101", "--id-column B or --id-column none"),
        ("Name,PUID / Ada,7100 / Bo,7100 / Cy,7101", "--id-column none"),
        ("Name,Net-Work ID / Ada,aokafor / Bo,btran", "--id-column none"),
        ("Name,Student / Ann Lee,yes / Bo Ng,no", "--name-column A"),
        ("Namn,ID / Eva Berg,12", "--name-column A"),
        ("Name,PUID / Ada,7100 / #REF!,7101", ""),
    ],
)
def test_only_options_that_work_are_offered(content, offered):
    with pytest.raises(SrmdrillError) as stop:
        read(content)
    assert str(stop.value).partition("Or give ")[2].removesuffix(".") == offered


@pytest.mark.parametrize(
    ("heading", "stays", "left"),
    [
        ("Status", "Enrolled", "Dropped"),
        ("Enrollment Status", "Waitlisted", "WITHDRAWN"),
        ("Registration status", "**Web Registered**", "Drop - Web"),
        ("Enrolment", "Drop pending", "Withdrawn 2027-01-05"),
        ("Statut", "Inscrite", "Désinscrite"),
        ("Anmeldestatus", "angemeldet", "zurückgetreten"),
        ("Estado de matrícula", "Alta", "Dado de baja"),
    ],
)
def test_those_who_left_are_passed_over(heading, stays, left):
    roster = read(f"Name,ID,{heading} / Ann,1,{left} / Bo,2,{stays} / Cy,3,{left} / Cy,3,{stays}")
    assert [each.name for each in roster.students] == ["Bo", "Cy"]
    assert [each.row for each in roster.account.passed_over] == [2, 4]
    assert f"its status is {left!r}" in roster.account.passed_over[0].reason


@pytest.mark.parametrize(
    "content",
    [
        "Name,State / Ann,WA",
        "Name,Status / Ann,Not dropped",
        "Name,Status / Ann,Drop-in",
        "Name,Scholarship status / Ann Lee,Withdrawn",
        "Name,Quiz 1 / Ann Lee,Dropped",
        "Nom,État,Commencé le / Ann,Abandonné,5 janvier 2027 10:00",
    ],
)
def test_a_status_of_something_else_costs_no_sheet(content):
    assert len(read(content).students) == 1


def test_a_letter_never_turns_a_student_into_a_header():
    with pytest.raises(SrmdrillError, match="add a first row"):
        read("Ann Lee,12 / Bo Tran,13", name=("A",), id="B")


def test_the_command_says_how_the_roster_was_read():
    path = typed("STAT 301 / Al Fay,6,x / Name,PUID,Seat / Ann Lee,7100,b / Total,,")
    args = "worksheet", "forward/to-size", "-n", 1, "--format", "md", "-o", ".", "--roster", path
    assert "has no column 'PID'" in run(*args, "--id-column", "PID", fails=True).stderr
    said = flat(run(*args, "--id-column", "PUID").stderr)
    for part in [
        "Read 1 student from table.csv",
        "names from A 'Name', ids from B 'PUID'",
        "Not used: C 'Seat'",
        "title: row 1",
        "Row 2: 'Al Fay, 6, x' is passed over",
        "Row 5: 'Total' is passed over",
    ]:
        assert part in said


WORDS = "Name,name,Student,ID,SID,Role,TA,Email,Last name,Total,Week 5,,N/A,Ann Lee,Bo,41".split(
    ","
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from([*WORDS, None, None]), max_size=3), max_size=6), st.data())
def test_no_one_vanishes(rows, data):
    """Among any rows at all, a person is given a sheet, or is listed, or the run stops."""
    rows = [[cell or "" for cell in row] for row in rows]
    rows.insert(data.draw(st.integers(0, len(rows))), ["Name", "ID"])
    rows.insert(at := data.draw(st.integers(0, len(rows))), ["Zoe", "7100"])
    try:
        roster = read_roster(save(rows))
    except SrmdrillError:
        return
    listed = at + 1 in [each.row for each in roster.account.passed_over]
    assert listed or any("Zoe" in repr(each) for each in roster.students)
