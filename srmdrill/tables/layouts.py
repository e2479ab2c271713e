"""The headings that are known, and the tools whose exports use headings of their own."""

import re
from functools import lru_cache

from srmdrill.tables.rows import Row
from srmdrill.tables.students import simplified

# A heading's role, in English, French, German and Spanish. Each pattern is matched without case,
# accents, punctuation or spaces.
_YOUR = "(?:whatis|(?:please)?(?:enter|type|write))?(?:your|votre|ton|deine?|ihre?|tu|su)?"
_STUDENT = "(?:students?|learner|candidate|pupil|recipient|studenten|studierenden|schuler)"
_OF_STUDENT = "(?:(?:de|del|d|dela)?(?:etudiante?|eleve|estudiante|alumn[oa]|alumnoa))"
_NUMBER = "(?:number|num|no|nr|nummer)"
_NUMERO = "(?:numero|num|no|n)"
_ROLES = {
    "student": "students?|learners?|candidates?|participants?|pupils?|etudiante?s?|eleves?"
    "|studierender?|studentin|teilnehmer(?:in)?|schuler(?:in)?|estudiantes?|alumn[oa]s?|alumnoa",
    "name": "(?:full|display|sortable|legal)?names?|nameofstudent|noms?(?:complet)?|nombres?"
    "(?:completo)?|vollstandigername|(?:first|last)(?:name)?(?:and)?(?:first|last)(?:name)?"
    "|nameandsurname|nom(?:et)?prenom|prenom(?:et)?nom|vor(?:name)?(?:und)?nachname"
    "|(?:nach)?namevorname|nombres?y?apellidos?|apellidos?y?nombres?",
    "first": "(?:first|given)(?:names?)?|forenames?|fname|vornamen?|prenoms?",
    "last": "(?:last|family)(?:name)?|surname|lname|nachname|familienname|nomdefamille"
    "|(?:primer|segundo)?apellidos?(?:paterno|materno)?",
    "sis": "sis(?:user)?id|id(?:utilisateur|deusuario)?(?:del?)?sis|sisbenutzerid",
    "id": f"{_STUDENT}(?:id{_NUMBER}?|{_NUMBER})|id{_NUMBER}|sid|uin|emplid|cwid|orgdefinedid"
    f"|(?:university|campus|school|college|banner|institution)id|(?:roll|reg|registration"
    f"|matric|matriculation|matrikel|matr|enroll?ment){_NUMBER}|matricule|{_NUMERO}didentification"
    f"|(?:{_NUMERO}|id|code|codigo){_OF_STUDENT}|{_NUMERO}deid(?:entificacion)?"
    f"|(?:{_NUMERO}de)?matricula",
    "some id": "id|dni",
    "user": "userid|uid|identifiant|identificador",
    "canvas": "canvas(?:user)?id",
    "login": "(?:sis)?login(?:id|name)?|username|netid|nomdutilisateur|(?:be)?nutzername"
    "|anmeldename|(?:nombrede)?usuario|idde(?:connexion|iniciodesesion)(?:del?)?sis",
    "email": "(?:school|university)?e?mail(?:address|adresse|id)?|(?:adressede?)?courriel"
    "|adresse(?:e?mail|demessagerie|electronique)|(?:direccionde)?correo(?:electronico)?"
    "|direccion(?:de)?email",
    "section": "sections?|sectionnames?|seccion|abschnitt",
    "role": "roles?|rollen?|rol",
    "code": "(?:the)?(?:(?:work)?sheet|version)?code(?:(?:on|from|at|printed).*)?|(?:work)?sheet"
    "|version|code(?:dela|de)(?:feuille|fiche)|(?:blatt|bogen)code|codigo(?:de(?:la)?hoja)?",
    "sent": "timestamp|complet(?:iontime|ed)|submitted(?:at|on)?|submission(?:time|date)"
    "|datesubmitted|horodateur|horodatage|heuredefin|termine|zeitstempel|fertigstellungszeit"
    "|beendet|marcatemporal|marcadetiempo|horadefinalizacion|finalizado",
    "started": "starttime|started(?:on)?|heurededebut|commence(?:le)?|startzeit|begonnen(?:am)?"
    "|horadeinicio|comenzado(?:el)?",
    "when": "date|time|datetime|datum|uhrzeit|zeit|heure|fecha|hora",
    "number": "number|no|nr|numero|nummer",
    "status": "(?:enroll?ment|registration|reg|course|roster|attempt)?stat(?:us|e)|enroll?ment"
    "|(?:etat|statut|estado|situacion)(?:d(?:e|el|ela)?(?:inscrip[tc]ion|matricula))?"
    "|inscrip[tc]ion|einschreibung|(?:anmelde|einschreibe?)status",
    "finished": "attemptfinished",
    "scan": "scan",
    "marks": "marksforaquestion",
    "asked": "textofaquestion",
    "other": "unused|(?:parent|guardian|advis[eo]r|instructor|teacher).*|(?:class)?year"
    "|total(?:score|points)?|score|points|quizfeedback|lastmodifiedtime|ip(?:address)?"
    "|timetaken|duration|grade.*|notes?|comments?|remarks?|attempt|n(?:in)?correct"
    "|(?:section|submission|integration|course|group|item)(?:sis)?ids?|rootaccount|institution"
    "|department|groups?|(?:tele)?phone(?:number)?|middlename|endoflineindicator"
    "|tempsutilise|duree|totaldespoints|heuredeladernieremodification"
    "|verbrauchtezeit|dauer|punktzahl|gesamtpunktzahl|zeitpunktderletztenanderung"
    "|tiemporequerido|duracion|puntuacion(?:total)?|totaldepuntos"
    r"|horadelaultimamodificacion|(?:note|bewertung|calificacion)\d+",
}
_HEADINGS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
NAMES = ("student", "name", "first", "last")
IDS = ("sis", "id", "some id", "user")
WHO = {*NAMES, *IDS, "canvas", "login", "email", "code"}

# A layout is the headings that give a tool away, and then what to read in place of its own.
# These patterns ignore case, and a line break in one means "in the next column".
_UNUSED, _MARKS = "Unused", "Marks for a question"
_LAYOUTS: dict[str, tuple[list[str], dict[str, str]]] = {
    "Canvas": (
        [r"sis.?(user|login|benutzer)?.?id|id .* sis|id\n(root account\n)?section\nsection id"],
        {"id": "Canvas ID"},
    ),
    "Canvas gradebook": ([r"id\nsection", r".* \(\d+\)"], {"id": "Canvas ID"}),
    "Canvas quiz": ([r"\d+: .*\n[\d.,]+"], {r"\d+: (.*)": r"\1", r"[\d.,]+": _UNUSED}),
    "Gradescope": (["max points", "submission id"], {r".* pts\)": _MARKS}),
    "ZipGrade": (
        [r"zipgrade ?id|stu1|#1 student response"],
        {
            r"(?:stu|#)(\d+)(?: student response)?": r"Response \1",
            r"q\d+": _MARKS,
            "zipgrade ?id": "ID",
            "paper timestamp": "Timestamp",
            "quiz ?(name|class|created)|data ?exported|key version": _UNUSED,
        },
    ),
    "Qualtrics, SurveyMonkey, Typeform and LimeSurvey": (
        ["response ?id|respondent ?id|network id|last ?page", "start ?(date|language).*"],
        {
            "(start ?date|date started).*": "Start time",
            "(end|submit) ?date.*": "Timestamp",
            "finished": "Attempt finished",
            "#|id|(response|respondent|collector|network) ?(id|set|type)|status|progress|tags"
            "|(recorded|stage) ?date.*|external.*reference|location ?l[a-z]+ude|custom data.*|seed"
            "|distribution ?channel|(user|start) ?language|last ?page|date ?(stamp|last action)"
            r"|ending|token|q recaptcha.*|sc\d": _UNUSED,
        },
    ),
    "Socrative": (["student names?"], {r"score \(.\)|number of correct answers": _UNUSED}),
    "WeBWorK": (["login id", "recitation"], {"status|total|index|#(in)?corr": _MARKS}),
    "Quizizz": (["total questions attempted"], {"accuracy": _MARKS}),
    "Brightspace, Blackboard or Quizizz, by question": (
        ["question( id)?|q type", "answer|correct"],
        {"question( id)?|q type": "Text of a question"},
    ),
    "Any": (
        [],
        {
            r"(?:\w+ )?#?(\d+) (?:student )?response(?:\(s\))?": r"Response \1",
            r"[qpf]\. ?\d+ ?/\d.*|(q\w*|problem|item) ?\d+[ -]+(score|points|marks?|grade)": _MARKS,
            r"\w+ ?\d+[ -]+(score|points|marks?|grade|weight|feedback|comments?|correct response)"
            r"|right answer.*|.*\[(score|feedback)\]|(points|feedback) - .*": _UNUSED,
        },
    ),
}

# A status, once simplified, may say that a student has left, or that an attempt is unfinished.
_STATUSES = {
    "left": r"(?:(?:course|class|web|student|late|dad[oa] de) )?(?:drop(?:ped)?|baja|retirad[oa]"
    r"|withdr(?:awn?|ew|awal)|desinscrite?|abandon(?:nee?)?|retiree?|abgemeldet|zuruckgetreten"
    r"|exmatrikuliert)(?: (?:out|course|web|withdrawn|[we]|(?:on |le |am |el )?\d[\d ]*))?",
    "unfinished": r"in ?progress|overdue|abandon(?:ed|nee?|ad[oa])|(?:never|not) submitted"
    r"|en cours|en retard|jamais (?:envoy|remis|soumis|rendu)e*|in bearbeitung|lauft|uberfallig"
    r"|(?:nie|nicht) (?:abgegeben|beendet)|abgebrochen|en (?:curso|progreso)|(?:atrasad|vencid)[oa]"
    r"|nunca (?:present|envi|entreg)(?:o|ad[oa])|not started",
}
_DRESSED = re.compile(f"{_YOUR}{_STUDENT}?(.+?){_OF_STUDENT}?")
_FIELD_NUMBER = re.compile(r"^\d+[.):] +")
_NUMBERED = re.compile(
    r"(?:(q|question|problem|item|a|ans|answer|response|answer (?:to|for) q\w*|frage|aufgabe"
    r"|antwort|r[ée]ponse|exercice|pregunta|respuesta|ejercicio)[ ._#-]*|#)?"
    r"(\d{1,3})(?(1)(?!\d)|(?:$|[.:)](?!\d)))",  # A bare number must stand alone: 3, "3." or "3)".
    re.IGNORECASE,
)


def plain_headings(header: Row) -> list[str]:
    """Put ordinary headings in place of those of any tool that the header gives away."""
    headings = [cell.replace("_", " ") for cell in header.cells]
    text = "\n".join(headings)
    for signs, readings in _LAYOUTS.values():
        if all(re.search(f"(?im)^(?:{sign})$", text) for sign in signs):
            for pattern, reading in readings.items():
                headings = [re.sub(f"(?i)^(?:{pattern})$", reading, each) for each in headings]
    # A form heads a question's marks with the question itself, and a word before or after it.
    asked = {*headings} - {""}
    twins = {x for x in headings if asked & {x.rpartition(" [")[0], x.partition(" - ")[2]}}
    return [_UNUSED if each in twins else each for each in headings]


@lru_cache(4096)  # Every cell is tried as a heading, and typed letters recur.
def role_of(heading: str) -> str:
    """An unknown heading has the empty role."""
    heading = _FIELD_NUMBER.sub("", heading)
    if len(heading) > 120 or re.search(r"^\d|@|\(\d+\)$", heading):
        return ""  # Canvas heads an assignment with any title, then its id in brackets.
    words = simplified(re.sub(r"\(.*\)", "", heading).replace("#", "number")).replace(" ", "")
    dressed = _DRESSED.fullmatch(words)
    texts = dict.fromkeys([words, re.sub(f"^{_YOUR}", "", words), dressed[1] if dressed else ""])
    roles = (role for text in texts for role, known in _HEADINGS.items() if known.fullmatch(text))
    return next(roles, "")


def question_of(heading: str) -> int | None:
    """A form may put its own number first, as in "3. Q1"."""
    inner = _NUMBERED.match(_FIELD_NUMBER.sub("", heading))
    found = inner if inner and inner[1] else _NUMBERED.match(heading)
    return int(found[2]) if found else None


def says(status: str, meaning: str) -> bool:
    return re.fullmatch(_STATUSES[meaning], simplified(status)) is not None
