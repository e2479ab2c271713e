"""One student's marks.

Of their attempts that have a time, one counts. It is combined with their rows that have no time,
question by question. A make-up takes the place of all their rows for earlier sheets.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain

from msgspec.structs import replace

from srmdrill.grading.grader import kind_of
from srmdrill.marking.decisions import Credit, Deadline, Give, Keep
from srmdrill.marking.identity import Person, Placed, ids
from srmdrill.marking.ledger import Finding, Ledger
from srmdrill.paper.keyfile import Key
from srmdrill.tables.times import in_order, shown_time


def tidy(points: float) -> float:
    return int(rounded) if (rounded := round(points, 4)) == int(rounded) else rounded


def _time_after(time: str, due: datetime) -> timedelta:
    """Zones are allowed for only if both have one."""
    sent = datetime.fromisoformat(time).replace(second=0)
    return (sent if sent.tzinfo and due.tzinfo else sent.replace(tzinfo=due.tzinfo)) - due


def _answer(placed: Placed, i: int) -> tuple[str, str]:
    return placed.sheet.code, placed.grades[i].value or placed.row.response.answers[i]


class Rules:
    """What the instructor has decided for the whole class."""

    def __init__(self, key: Key, ledger: Ledger) -> None:
        self.ledger, self.keep_first = ledger, bool(ledger.decided(Keep))
        self.sheets, dropped = {sheet.code: sheet for sheet in key.sheets}, ledger.dropped()
        self.counted = [i for i, _ in enumerate(key.sheets[0].questions, 1) if i not in dropped]
        self._make_ups = {x.code: i for i, x in enumerate(key.sheets, 1) if x.replaces}
        self.due = next((each.due for each in ledger.decided(Deadline)), None)
        self._lead = defaultdict[str, timedelta](timedelta)
        """How much nearer the deadline each file's times are if the day comes first."""
        for row in ledger.live():
            if self.due and row.response.sent_day_first:
                readings = (row.response.sent, row.response.sent_day_first)
                a, b = (abs(_time_after(each, self.due)) for each in readings)
                self._lead[row.file] += a - b

    def sent(self, placed: Placed) -> str:
        response, day_first = placed.row.response, self._lead[placed.row.file] > timedelta()
        return response.sent_day_first if day_first and response.sent_day_first else response.sent

    def lateness(self, placed: Placed) -> str:
        if self.due and (sent := self.sent(placed)) and _time_after(sent, self.due) > timedelta():
            return f"It was sent at {shown_time(datetime.fromisoformat(sent))}, after the deadline"
        return ""

    def attempts(self, rows: list[Placed]) -> list[list[Placed]]:
        """The timed rows, earliest first. Rows with one time are versions of one attempt."""
        by_time: dict[str, list[Placed]] = {}
        for placed in filter(self.sent, rows):
            if (time := self.sent(placed))[17:19] == "00":  # A spreadsheet drops the seconds.
                time = next((each for each in by_time if each[:16] == time[:16]), time)
            by_time.setdefault(time, []).append(placed)
        attempts, order = [*by_time.values()], in_order([*by_time])
        other = [x[0].row.response.sent_day_first or x[0].row.response.sent for x in attempts]
        # If no file shows the order of day and month, and it matters, they stay as they came.
        return [attempts[i] for i in order] if self.due or order == in_order(other) else attempts

    def counting(self, person: Person) -> list[Placed]:
        """The rows that count. Each question has its answer from the first of them that has one."""
        answered = [each for each in person.rows if each.row.answered]
        readable = [each for each in answered if each.is_readable]
        newest = max((self._make_ups.get(each.sheet.code, 0) for each in readable), default=0)
        readable = [each for each in readable if self._make_ups.get(each.sheet.code, 0) == newest]
        if not (rows := [each for each in readable if not each.row.response.unfinished]):
            return (readable or answered or person.rows)[-1:]
        files = {each.row.file for each in rows}
        drafts = [x for x in readable if x.row.file not in files and not any(map(self.sent, rows))]
        attempts, untimed = self.attempts(rows), [each for each in rows if not self.sent(each)]
        timely = [each for each in attempts if not self.lateness(each[0])]
        allowed = timely if timely or untimed else attempts
        rows = [*(allowed[0 if self.keep_first else -1] if allowed else ()), *untimed]
        if not self.due:  # With a deadline, a later row that has no time replaces nothing.
            rows.sort(key=lambda each: each.row.arrival, reverse=not self.keep_first)
        return [each for each in (*rows, *drafts[-1:]) if each.sheet is rows[0].sheet]

    def is_made_up(self, person: Person, gift: Give) -> bool:
        """Say whether a mark was given for a sheet that a make-up has since replaced."""
        if not any(each.sheet.replaces for each in person.rows):
            return False
        sheet = self.counting(person)[0].sheet
        return any(x.row.number == gift.row and x.sheet is not sheet for x in person.rows)


class Script:
    """`decisions` are the credits and the student's marks by hand, in the order of deciding."""

    def __init__(self, person: Person, rules: Rules, decisions: list[Give | Credit]) -> None:
        self.person, self._rules, self.counting = person, rules, rules.counting(person)
        self.row, self.sheet = self.counting[0].row, self.counting[0].sheet
        self.student = replace(person.student, name=self.row.label(person.student))
        self.sources = [*map(self._source, range(len(self.sheet.questions)))]
        self.typed = [each.row.response.answers[i] for i, each in enumerate(self.sources)]
        self.grades = [each.grades[i] for i, each in enumerate(self.sources)]
        self.shares, self.by_hand, self.credited = dict[int, float](), dict[int, Give](), set[int]()
        gifts = {x.question: (i, x) for i, x in enumerate(decisions) if isinstance(x, Give)}
        self.took_part = bool(gifts) or self.counting[0].is_readable
        for number in rules.counted:
            start, gift = gifts.get(number, (0, None))  # It yields only to a later credit.
            share = gift.share if gift else int(self.grades[number - 1].verdict == "correct")
            later = (each for each in decisions[start:] if each.question == number)
            credits = [each for each in later if isinstance(each, Credit)]
            self.shares[number] = max([share, *self._credits(number, credits)])
            if self.shares[number] > share:
                self.credited.add(number)
            elif gift:
                self.by_hand[number] = gift
        worth = [each.points for each in self.sheet.questions]
        self.points = {i: tidy(share * worth[i - 1]) for i, share in self.shares.items()}
        self.score = tidy(sum(self.points.values()))

    def _source(self, i: int) -> Placed:
        """A doubt about a scan gives way to any answer, and ends once its row is rewritten.

        The row may be rewritten in another file, as the page of doubts saves it.
        """
        filled = [each for each in self.counting if each.row.response.answers[i]]
        sure = [each for each in filled if not each.row.response.is_in_doubt(i)]
        unsettled = (x for x in filled if x.row.state == "current" and not self._is_rewritten(x))
        blank = (each for each in self.counting if each not in filled)
        return next(chain(sure, unsettled, blank, self.counting))

    def _is_rewritten(self, placed: Placed) -> bool:
        pictures = placed.row.response.pictures
        later = (x.row for x in self.person.rows if x.row.arrival > placed.row.arrival)
        return bool(pictures) and any(row.response.pictures == pictures for row in later)

    def is_in_doubt(self, i: int) -> bool:
        return self.sources[i].row.response.is_in_doubt(i)

    def _credits(self, number: int, credits: list[Credit]) -> Iterator[float]:
        if not self.took_part:
            return
        question, grade = self.sheet.questions[number - 1], self.grades[number - 1]
        for credit in credits:
            if credit.trap:
                yield kind_of(question).forgiven(grade, {x.trap: x.share for x in credits})
            elif not credit.answer:
                yield credit.share
            elif grade.value and (sheet := self._rules.sheets.get(credit.code)):
                meant = sheet.questions[number - 1]
                if (meant.prompt, meant.choices) == (question.prompt, question.choices):
                    is_it = kind_of(question).counts_as(grade.value, credit.answer)
                    yield credit.share if is_it else 0

    def repeats(self) -> Iterator[Finding]:
        """Each row that does not wholly count, or that counts though it may not deserve to."""
        for placed in self.person.rows:
            if placed.row.answered and (found := self._repeat(placed)):
                yield Finding(placed.row, *found)

    def _repeat(self, placed: Placed) -> tuple[str, str] | None:
        row, rules, first = placed.row, self._rules, self.counting[0]
        if first.sheet.replaces and placed.sheet is not first.sheet:
            cause = f"The make-up in {first.row.place} counts instead."
            fix = f"To count this row, use {rules.ledger.taking_back(first.row)}."
            return ("made-up", f"{cause} {fix}") if placed.is_readable else None
        late = rules.lateness(placed)
        if rules.due and not (rules.sent(placed) or placed is first or rules.lateness(first)):
            late = "It has no time, so may be late"
        fault = "The attempt was never submitted" if row.response.unfinished else late
        kind = "unfinished" if row.response.unfinished else "late" if late else "repeated"
        given = [
            i for i, x in enumerate(row.response.answers) if x and not row.response.is_in_doubt(i)
        ]
        own = ", ".join(f"Q{i + 1}" for i in given if self.sources[i] is placed)
        beaten = [i for i in given if self.sources[i] is not placed]
        lost = [i for i in beaten if _answer(placed, i) != _answer(self.sources[i], i)]
        newer = [x for x in self.person.rows if x.row.file == row.file and x.row.state == "current"]
        if own and not lost and (fault or (row.state == "gone" and newer)):
            return kind, f"{fault or 'A later row is there'}, but this one counts for {own}."
        # A name alone could be two students', so rows that agree are worth a look too.
        is_certain = self.person.listed or ids(self.person.student) or placed.assigned
        is_corrected = row.state == "gone" and all(self.sources[i] in newer for i in given)
        is_harmless = is_certain or all(placed.grades[i].verdict == "unreadable" for i in lost)
        is_copy = all(self.sources[i].row.response == row.response for i in beaten)
        if not beaten or (not lost and (is_certain or is_copy)) or (is_corrected and is_harmless):
            return None
        lost = lost or beaten
        other, numbers = self.sources[lost[0]].row, (f"Q{i + 1}" for i in lost)
        message = f"{fault or 'A repeated submission'}: for {', '.join(numbers)}, {other.place} "
        fix = f" To take that row back, use {rules.ledger.taking_back(other)}."
        message += "counts instead." + ("" if row.state == "gone" else fix)
        new = f' If this is another student, use --assign "{row.reference}=new".'
        return kind, message if is_certain else message + new
