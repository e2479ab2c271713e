import zipfile
from datetime import datetime
from pathlib import Path

import msgspec
import openpyxl
import pytest
import xlsxwriter
from conftest import ROOT
from savers import SAVERS, save, typed, workbook

from srmdrill import SrmdrillError
from srmdrill.marking.responses import Response, read_responses
from srmdrill.tables.students import Student
from srmdrill.tables.table import Named


def read(content, n=2, **named):
    return read_responses(typed(content), n, (), Named(**named))


@pytest.mark.parametrize("how", SAVERS)
def test_however_it_is_saved(how):
    rows = [
        ["José García", "BCGT", "X1, X3", "1,024"],
        ["Lee, Ann", "PJKH", "", "C(10, 3)"],
        ["Bo", "NDJR", "1", "2"],
    ]
    found = read_responses(save([["name", "code", "Q1", "Q2"], *rows], SAVERS[how]), 2)
    assert [[x.student.name, x.code, *x.answers] for x in found.responses] == rows
    assert not any(x.misfit or x.altered for x in found.responses)
    assert found.account.summary.startswith("Read 3 students")


def test_a_second_header_loses_no_one():
    found = read("name,code,Q1 / Ann,BCGT,1 / Bo,PJKH,2 / Name,Code,Q1 / Cy,NDJR,3", 1)
    assert [(x.row, *x.answers) for x in found.responses] == [(2, "1"), (3, "2"), (5, "3")]
    assert "header comes again in row 4" in found.account.summary


def test_a_student_is_no_header_whatever_they_type():
    found = read("name,code,Q1,Q2 / Ann,BCGT,1,2 / Student,PJKH,1,2 / Bo,NDJR,last,first")
    assert [x.row for x in found.responses] == [2, 3, 4]
    found = read("name,id,One,Two / Sid,A001,first,last / Bo,A002,1,2")
    assert [x.row for x in found.responses] == [2, 3]


def test_rows_that_are_not_taken_are_listed():
    found = read("Week 5 / Ann,BCGT,1,2 / name,code,Q1,Q2 / Bo,PJKH,3,4 / Overall average,,2,3")
    assert [x.row for x in found.responses] == [4]
    assert [x.row for x in found.account.passed_over] == [2, 5]
    found = read("Timestamp,name,id,Q1,Q2 / 2027-01-05 9:00,Bo,7,3,4 / Total,,7,3,4")
    assert [x.row for x in found.account.passed_over] == [3]


EXPORTS = {
    "Google Forms in German": (
        "Zeitstempel,Nutzername,Gesamtpunktzahl,Dein Name,Dein Name [Punktzahl],Code,"
        "Frage 1,Frage 1 [Punktzahl],Frage 2,Frage 2 [Punktzahl] / "
        "2027/01/15 10:30:00 AM MEZ,a@x.edu,0,Ann Lee,--,bcgt,12,--,X1,--"
    ),
    "Google Sheets in French": (
        "Horodateur,Adresse e-mail,Nom,Prénom,Code,Question 1,Question 2 / "
        "15/01/2027 10:30:00,a@x.edu,Lee,Ann,BCGT,12,X1"
    ),
    "Microsoft Forms in French": (
        "Id,Heure de début,Heure de fin,Adresse de messagerie,Nom,Nom1,Prénom,Code,Q1,Q2 / "
        "1,1/15/27 10:00:00,1/15/27 10:30:00,a@x.edu,,Lee,Ann,BCGT,12,X1"
    ),
    "Microsoft Forms in German": (
        "ID,Startzeit,Fertigstellungszeit,E-Mail,Name,Code,Anzahl?,Punkte - Anzahl?,Welche? / "
        "1,15.01.27 10:00:00,15.01.27 10:30:00,a@x.edu,Ann Lee,BCGT,12,0,X1"
    ),
    "Microsoft Forms in Spanish": (
        "Id,Hora de inicio,Hora de finalización,Correo electrónico,Nombre,Código,Pregunta 1,"
        "Pregunta 2 / 1,1/15/27 10:00:00,1/15/27 10:30:00,a@x.edu,Ann Lee,BCGT,12,X1"
    ),
    "Microsoft Forms in an unknown language": (
        "ID,Starttid,Slutförandetid,E-post,Name,Kod,Q1,Q2 / "
        "1,2027-01-15 10:00:00,2027-01-15 10:30:00,a@x.edu,Ann Lee,BCGT,12,X1"
    ),
    "Moodle, with the code as its first question": (
        "Last name,First name,Email address,State,Started on,Completed,Time taken,Grade/3.00,"
        "Question 1,Response 1,Question 2,Response 2,Right answer 2,Response 3,Right answer 3 / "
        "Lee,Ann,a@x.edu,Finished,15 January 2027 10:00 AM,15 January 2027 10:30 AM,30 mins,0,"
        "Your code?,BCGT,How many?,12,1024,X1,any"
    ),
    "Moodle in Spanish": (
        "Apellido(s),Nombre,Dirección de correo,Estado,Comenzado el,Finalizado,Tiempo requerido,"
        '"Calificación/10,00",Respuesta 1,Respuesta 2,Respuesta 3 / Lee,Ann,a@x.edu,Finalizado,'
        "15 de enero de 2027 10:00,15 de enero de 2027 10:30,30 minutos,0,12,X1,BCGT"
    ),
    "Canvas": (
        "name,id,section,section_id,submitted,attempt,901: Sheet code,0.0,902: Q1,1.0,903: Q2,1.0,"
        "n correct,n incorrect,score / "
        "Ann Lee,501,S1,77,2027-01-15 10:30:00 UTC,1,BCGT,0.0,12,0.0,X1,0.0,0,3,0.0"
    ),
    "Canvas, with questions in words": (
        "name,id,sis_id,section,submitted,90123: Sheet?,1,90124: How many?,1,90125: Which?,1 / "
        "Ann Lee,501,,S1,2027-01-15 10:30:00 UTC,BCGT,0,12,0,X1,0"
    ),
    "Gradescope": (
        "Name,Email,Max Points,Submission ID,Submission Time,Question 1 Score,Question 1 Response,"
        "Question 2 Score,Question 2 Response,Question 3 Score,Question 3 Response / "
        "Ann Lee,a@x.edu,3,128746829,2027-01-15 10:30:00 -0600,0,BCGT,0,12,0,X1"
    ),
    "Qualtrics": (
        "StartDate,EndDate,Status,IPAddress,Progress,Duration (in seconds),Finished,RecordedDate,"
        "ResponseId,RecipientLastName,RecipientFirstName,RecipientEmail,ExternalReference,"
        "LocationLatitude,LocationLongitude,DistributionChannel,UserLanguage,Q1,Q2,Q7,Q3 / "
        "Start Date,End Date,Response Type,IP Address,Progress,Duration (in seconds),Finished,"
        "Recorded Date,Response ID,Recipient Last Name,Recipient First Name,Recipient Email,"
        "External Data Reference,Location Latitude,Location Longitude,Distribution Channel,"
        "User Language,What is your name?,Sheet code,How many?,Which? / "
        + ",".join(['"{""ImportId"":""QID1"",""timeZone"":""Z""}"'] * 21)
        + " / 2027-01-15 10:00:00,2027-01-15 10:30:00,0,192.0.2.1,100,1800,1,2027-01-15 10:30:01,"
        "R_1a2b3c,,,,,40.1,-88.2,anonymous,EN,Ann Lee,BCGT,12,X1"
    ),
    "SurveyMonkey": (
        "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,First Name,"
        "Last Name,Custom Data 1,About you,,Sheet code,How many?,Which? / "
        ",,,,,,,,,Name,Email Address,Open-Ended Response,Open-Ended Response,Response / "
        "11800000001,4100001,01/15/2027 10:00:00 AM,01/15/2027 10:30:00 AM,192.0.2.1,,,,,"
        "Ann Lee,a@x.edu,BCGT,12,X1"
    ),
    "Jotform": (
        "Submission Date,First Name,Last Name,Sheet code,How many?,Which?,IP,Submission ID / "
        "2027-01-15 10:30:00,Ann,Lee,BCGT,12,X1,192.0.2.1,6100000000000000001"
    ),
    "Typeform": (
        "#,What is your name?,Sheet code,How many?,Which?,Response Type,Start Date (UTC),"
        "Stage Date (UTC),Submit Date (UTC),Network ID,Tags / "
        "x7k2m9q4,Ann Lee,BCGT,12,X1,completed,2027-01-15 10:00:00,,2027-01-15 10:30:00,65ab12cd,"
    ),
    "LimeSurvey": (
        "id,submitdate,lastpage,startlanguage,seed,startdate,datestamp,name,code,Q01,Q02 / "
        "1,2027-01-15 10:30:00,1,en,190213,2027-01-15 10:00:00,2027-01-15 10:30:00,"
        "Ann Lee,BCGT,12,X1"
    ),
    "LimeSurvey, with full headings": (
        "Response ID,Date submitted,Last page,Start language,Seed,Your name,Code,How many?,Which?"
        " / 1,2027-01-15 10:30:00,1,en,190213,Ann Lee,BCGT,12,X1"
    ),
    "a form that numbers its fields": (
        "Date,Time,1. Name,2. Sheet code,3. Count,4. Subset / 1/15/2027,10:30,Ann Lee,BCGT,12,X1"
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports(tool):
    (found,) = read(EXPORTS[tool]).responses
    assert (found.student.name, found.student.id, found.code) == ("Ann Lee", "", "BCGT")
    assert found.student.email == ("a@x.edu" if "@" in EXPORTS[tool] else "")
    assert found.student.canvas_id == ("501" if "Canvas" in tool else "")
    assert (found.answers, found.misfit, found.unfinished) == (["12", "X1"], "", False)
    assert found.sent.startswith("2027-01-15T10:30:00")


BUBBLES = {
    "ZipGrade": (
        "QuizName,QuizClass,FirstName,LastName,StudentID,CustomID,Earned Points,Possible Points,"
        "PercentCorrect,QuizCreated,DataExported,Key Version,Stu1,PriKey1,Points1,Mark1,"
        "Stu2,PriKey2,Points2,Mark2 / "
        "Week 5,STAT 301,Ann,Lee,7100,,1,2,50,1-8-2027 0:00,1-20-2027 15:23,A,B,B,1,C,D,A,0,X"
    ),
    "ZipGrade, with headings in words": (
        "Quiz Name,Class,Student First Name,Student Last Name,Student ID,External Ref,"
        "#1 Student Response,#1 Primary Answer,#1 Points Earned,"
        "#2 Student Response,#2 Primary Answer,#2 Points Earned / W5,,Ann,Lee,7100,,B,B,1,D,A,0"
    ),
    "Gradescope": (
        "Name,Student ID,Version,Question 1 Score,Question 1 Weight,Question 1 Student Response(s),"
        "Question 1 Correct Response,Question 2 Score,Question 2 Weight,"
        "Question 2 Student Response(s),Question 2 Correct Response / "
        "Ann Lee,7100,A,1,1,B,B,0,1,D,A"
    ),
    "a scanner with a row for the key": (
        "Student Name,ID Number,Version,Question1,Question2 / Answer Key,,A,B,A / "
        "Ann Lee,7100,A,B,D"
    ),
    "Socrative": (
        "Week 5 / Room: STAT301 / Student Name,Student ID,Score (%),Score (#),How many?,Which? / "
        ",,,,1 point,1 point / Ann Lee,7100,50,1,B,D / Class Scoring,,50%,1,100%,0%"
    ),
}


@pytest.mark.parametrize("tool", BUBBLES)
def test_bubble_sheets_and_clickers(tool):
    (found,) = read(BUBBLES[tool]).responses
    assert (found.student, found.answers) == (Student("Ann Lee", "7100"), ["B", "D"])
    assert (found.code, found.sent, found.misfit) == ("", "", "")


def test_a_time_is_in_utc_if_its_heading_says_so():
    assert read(EXPORTS["Typeform"]).responses[0].sent == "2027-01-15T10:30:00+00:00"


@pytest.mark.parametrize(
    ("heading", "done", "others"),
    [
        ("State", "Finished", ["In progress", "Never submitted", "Overdue", "Abandoned"]),
        ("État", "Terminé", ["En cours", "Jamais envoyée", "En retard"]),
        ("Status", "Beendet", ["In Bearbeitung", "Nie abgegeben", "Überfällig"]),
        ("Estado", "Finalizado", ["En curso", "Nunca presentó", "Atrasado"]),
    ],
)
def test_unfinished_attempts(heading, done, others):
    rows = [f"Ann,{state},1,-" for state in (done, "", *others)]
    found = read(" / ".join([f"name,{heading},Response 1,Response 2", *rows])).responses
    assert [x.unfinished for x in found] == [False, False] + [True] * len(others)


@pytest.mark.parametrize("finished", ["0", "False"])
def test_a_survey_that_was_left_unfinished(finished):
    (found,) = read(EXPORTS["Qualtrics"].replace("1800,1,", f"1800,{finished},")).responses
    assert found.unfinished


@pytest.mark.parametrize(
    ("content", "decimal"),
    [
        ("name;Q1;Q2 / Ann;1,258;0,75 / Bo;1,258;7", [True, True]),
        ("name;Q1;Q2 / Ann;0,258;7 / Bo;1.258;7", [True, True]),
        ("name;Q1;Q2 / Ann;1.234,567;7 / Bo;1,258;7", [True, True]),
        ("name;Note/10,00;Q1;Q2 / Ann;7,50;1,258;7", [True]),
        ("name;Q1;Q2 / Ann;1,258;2,5 / Bo;1,258;0,75 / Cy;1.258;0.75", [True, True, False]),
        ("name;Q1;Q2 / Ann;1,258;7 / Bo;2,048;7", [False, False]),
        ("name;Q1;Q2 / Ann;1,024;0.75 / Bo;1,024;1,3", [False, False]),
        ('name,Q1,Q2 / Ann,"1,258","0,75" / Bo,"1,258","0,7"', [True, True]),
        ('name,Q1,Q2 / Ann,7,"0,75" / Bo,"1,024",7', [False, False]),
        ('name,Q1,Q2 / Ann,"1,024","1,3"', [False]),
    ],
)
def test_decimal_commas_are_shown_by_the_file(content, decimal):
    found = read(content)
    assert [x.decimal_comma for x in found.responses] == decimal
    assert ("decimal commas" in found.account.summary) == any(decimal)
    assert all(answer in content for x in found.responses for answer in x.answers)


@pytest.mark.parametrize("how", ["plain", "semicolons", "workbook"])
def test_the_prefilled_table_with_ids(how):
    rows = [["Ann Lee", 12, "BCGT", 5], ["Ann Lee", "0013", "PJKH", ""], ["Bo", "", "NDJR", 7]]
    found = read_responses(save([["name", "id", "code", "Q1"], *rows], SAVERS[how]), 1)
    printed = [Student("Ann Lee", "0012"), Student("Ann Lee", "0013"), Student("Bo")]
    assert [x.student.identifiers() for x in found.responses] == [x.identifiers() for x in printed]
    assert [x.answers for x in found.responses] == [["5"], [""], ["7"]]
    assert not found.account.passed_over and not any(x.misfit for x in found.responses)


def test_blackboard():
    fields = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score"]
    header = ",".join(f"{field} {number}" for number in (1, 2) for field in fields)
    row = "Question ID 1,How many?,1024,1,0,Question ID 2,Which?,<Unanswered>,1,0"
    (found,) = read(f"Username,Last Name,First Name,{header} / al,Lee,Ann,{row}").responses
    assert (found.student, found.answers) == (Student("Ann Lee", login="al"), ["1024", ""])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Max Points,Submission ID,1: A (1.0 pts),2: B (1.0 pts) / A,2,9,1,0", "holds marks"),
        ("Surname,First name,Q. 1 /1.00,Q. 2 /1.00 / Lee,Ann,1.00,0.00", "holds marks"),
        ("Apellido(s),Nombre,P. 1 /1,P. 2 /1 / Lee,Ann,1,0", "holds marks"),
        ("Username,FirstName,LastName,Q #,Q Type,Answer / a,A,L,1,SA,12", "row for each question"),
        ("Username,Question ID,Question,Answer / a,Question ID 1,How?,12", "row for each question"),
        ("Wer?,code,Q1,Q2 / Ann Lee,BCGT,1,2", "--name-column A"),
        ("name,PUID,Q1,Q2 / Ann Lee,7100,1,2", "--id-column B"),
        ("name,code,Seat,One,Two / Ann,BCGT,b,1,2", "Head the answer columns Q1 to Q2.$"),
        ("name,code,Q1 / Ann,BCGT,1", "no column for Q2.* give --drop Q2"),
        ("Quiz Name,ZipGrade ID,First Name,Num Correct,Q1,Q2 / W5,12,Ann,1,2,0", "holds marks"),
        ("Student ID,Name,Q1,Q2 / 1,Ann,1,1 / 2,Bo,b,1 / 3,Cy,1,c", "holds marks"),
        ("STUDENT ID,login ID,LAST NAME,RECITATION,STATUS,STATUS / 12,al,Lee,,1,0", "holds marks"),
        ("First Name,Total Questions Attempted,Accuracy / Ann,2,50%", "holds marks"),
        ("Assignment Name,,,HW 1,HW 2 / Fullname,Username,Student # / Ann,al,12,9,8", "no column"),
        ("KEY,0,2,A,B / LEE ANN,7100,1,A,C / SID,7101,2,A,B", "no header"),
        ("Wer,Eins,Zwei / Ann Lee,first,2 / Sid,1,2", "no header"),
        (
            "name,code,Q1,Q2 / Ann,BCGT,1,2 / name,code,Q1 / Bo,PJKH,1",
            r"row 3\) has no column for Q2",
        ),
        ('name,code,Q1,Q2 / Ann,BCGT,"1,2 / Bo,PJKH,3,4" / Cy,NDJR,5,6', "opens a quote"),
        ("name,code,Q1,Q2 / A,BCGT,1,2, / B,PJKH,3,4, / C,NDJR,5,6,", "add one to the header"),
    ],
)
def test_doubt_stops_the_run(content, message):
    with pytest.raises(SrmdrillError, match=message):
        read(content)


@pytest.mark.parametrize("answers", [("E:F",), ("yksi", "kaksi"), ("e", "F")])
def test_options_name_every_column(answers):
    content = "Nimi,Numero,Koodi,Paikka,Yksi,Kaksi / Ann Lee,7100,bcg,b,1,2"
    (found,) = read(content, name=("Nimi",), id="Numero", code="C", answers=answers).responses
    assert (found.student, found.code) == (Student("Ann Lee", "7100"), "BCG")
    assert found.answers == ["1", "2"]


@pytest.mark.parametrize(
    ("row", "misfit"),
    [
        ("Ann Lee,BCGT,X1, X3,78.17,", "long"),
        ("Ann Lee,BCGT,X1,X3,78.17,", "long"),
        ("Ann Lee,BCGT,X1, X3,78.17", "long"),
        ("Ann Lee,BCGT,78,17,X1,", "long"),
        ("Ann Lee,BCGT,1,024,,", "long"),
        ("Ann Lee,BCGT,1,024,5", "long"),
        ("Ann Lee,BCGT,C(10,3),5", "long"),
        ("Lee, Ann,BCGT,1,2,", "long"),
        ("Ann Lee,BCGT,1,2,3,4", "long"),
        ("Ann Lee,BCGT,1,2", "short"),
        ('Ann Lee,BCGT,"X1, X3",78.17,', ""),
        ("Ann Lee, BCGT, X1, X3, 5", ""),
        ("Ann Lee, BCGT,X1,X3,5", ""),
        ("Ann Lee,BCGT,7,,,", ""),
        ('Ann Lee,BCGT,"one\ntwo",2,3', ""),
    ],
)
def test_cells_that_may_have_shifted(row, misfit):
    assert read(f"name,code,Q1,Q2,Q3 / {row}", 3).responses[0].misfit == misfit


def test_a_spare_separator_in_the_header_hides_no_shift():
    found = read("name,code,Q1,Q2, / A,BCGT,1,2 / B,PJKH,78,17, / C,NDJR,5,6")
    assert [x.misfit for x in found.responses] == ["", "long", ""]


@pytest.mark.parametrize(
    "nothing", ["N/A", "n.a.", "none", "-", "?", "anonymous", "0", "xxx", "don't know", "#N/A"]
)
def test_placeholders_identify_no_one(nothing):
    (found,) = read(f"name,id,email,Q1,Q2 / Ann,{nothing},{nothing},1,2").responses
    assert found.student == Student("Ann")


@pytest.mark.parametrize("error", ["#NAME?", "#DIV/0!", "#N/A", "#¿NOMBRE?", "Err:502", "#####"])
def test_an_error_saved_as_text(error):
    assert list(read(f"name,Q1,Q2 / Ann,1,{error}").responses[0].altered) == [2]


def xlsx():
    with xlsxwriter.Workbook("table.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "id", "Q1", "Q2"])
        sheet.write(1, 0, "Ada Okafor")
        sheet.write(1, 1, 41, book.add_format({"num_format": "0000"}))
        sheet.write(1, 2, 0.125, book.add_format({"num_format": 9}))
        sheet.write_formula(1, 3, "=X1X3", None, "#NAME?")
    return Path("table.xlsx")


def ods():
    def cell(text, kind="string", more=""):
        start = f'<table:table-cell office:value-type="{kind}" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    second = [
        cell("Ada Okafor"),
        cell("0041", "float", 'office:value="41"'),
        cell("13%", "percentage", 'office:value="0.125"'),
        cell("#NAME?", more='office:string-value="" calcext:value-type="error"'),
    ]
    rows = "".join(
        f"<table:table-row>{''.join(row)}</table:table-row>"
        for row in (map(cell, ["name", "id", "Q1", "Q2"]), second)
    )
    spaces = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text")
    )
    spaces += (
        ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    )
    with zipfile.ZipFile("table.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Class">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return Path("table.ods")


@pytest.mark.parametrize("saved", [xlsx, ods, lambda: ROOT / "tests" / "data" / "formats.xls"])
def test_a_workbook_is_read_as_it_is_shown(saved):
    (found,) = read_responses(saved(), 2).responses
    assert (found.student.id, found.answers) == ("0041", ["12.5%", "#NAME?"])
    assert list(found.altered) == [2]
    assert msgspec.json.decode(msgspec.json.encode(found), type=Response) == found


@pytest.mark.parametrize(
    ("pattern", "shown"), [("000-000", "012-345"), ('"S"000000', "S012345"), ("00", "12345")]
)
def test_id_formats_and_a_formula_with_no_value(pattern, shown):
    book = openpyxl.Workbook()
    book.active.append(["name", "id", "Q1", "Q2"])
    book.active.append(["Ann", 12345, 3.14159, "=2^10"])
    book.active["B2"].number_format, book.active["C2"].number_format = pattern, "0.00"
    book.save("table.xlsx")
    (found,) = read_responses(Path("table.xlsx"), 2).responses
    assert (found.student.id, found.answers) == (shown, ["3.14159", "=2^10"])
    assert list(found.altered) == [2]


def test_formulas_line_breaks_and_a_date_beside_its_time():
    with xlsxwriter.Workbook("table.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "Date", "Time", "Q1", "Q2"])
        sheet.write_row(2, 0, ["Ann", "", "", "X1,\r\nX3"])
        sheet.write(2, 1, datetime(2027, 1, 5), book.add_format({"num_format": "d-mmm"}))
        sheet.write(2, 2, 10.5 / 24, book.add_format({"num_format": "h:mm"}))
        sheet.write_formula(2, 4, "=25%*50", None, 12.5)
    (found,) = read_responses(Path("table.xlsx"), 2).responses
    assert (found.row, found.answers, found.altered) == (3, ["X1, X3", "12.5"], {})
    assert found.sent == "2027-01-05T10:30:00"


def test_the_tab_with_the_answers_is_read_and_the_others_are_named():
    with xlsxwriter.Workbook("table.xlsx") as book:
        book.add_worksheet("Roster").write_column(0, 0, ["name", "Ann", "Bo"])
        sheet = book.add_worksheet("Answers")
        sheet.write_row(0, 0, ["name", "Q1"])
        sheet.write_row(1, 0, ["Ann", 5])
    found = read_responses(Path("table.xlsx"), 1)
    assert [x.answers for x in found.responses] == [["5"]]
    assert "not 'Roster'" in found.account.summary


def sent(*rows, **named):
    found = read(" / ".join(["Timestamp,name,Q1", *(f"{row},1" for row in rows)]), 1, **named)
    return [each.sent for each in found.responses]


def test_the_later_time_is_later_whatever_the_order_of_day_and_month():
    late, early = sent("1/5/2027 10:30:00,Ann", "1/5/2027 9:00:00,Ann")
    assert late > early


def test_day_and_month_are_settled_by_the_whole_column_or_asked_for():
    rows = "1/2/2027 9:00,Ann", "2/1/2027 9:00,Ann"
    with pytest.raises(SrmdrillError, match=r"Rows 2 and 3 .* --date-order dmy"):
        sent(*rows)
    day_first = ["2027-02-01T09:00:00", "2027-01-02T09:00:00"]
    assert sent(*rows, date_order="dmy") == sent(*rows, "13/1/2027 9:00,Bo")[:2] == day_first
    assert sent(*rows, "1/13/2027 9:00,Bo")[:2] == day_first[::-1]
    assert all(sent("1/2/2027 9:00,Ann", "2/1/2027 9:00,Bo"))


def test_a_workbook_keeps_its_times():
    rows = [["Timestamp", "name", "Q1"], [datetime(2027, 1, 5, 10, 30), "Ann", 1]]
    (found,) = read_responses(save(rows, workbook), 1).responses
    assert (found.sent, found.sent_day_first) == ("2027-01-05T10:30:00", "")


def test_a_time_that_cannot_be_read_is_mentioned():
    assert "cannot be read in row 2" in read("Timestamp,name,Q1 / late,Ann,1", 1).account.summary
