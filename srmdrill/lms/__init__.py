"""An export for a learning management system has a pool of variants for each family."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from srmdrill.bank import Bank
from srmdrill.bank.plan import Plan, instruction_blocks
from srmdrill.bank.selection import family_rng
from srmdrill.bank.slots import Slot, every_slot, planned_slots
from srmdrill.base.controls import printable
from srmdrill.base.cores import parallel_map
from srmdrill.base.errors import SrmdrillError
from srmdrill.document.blocks import Paragraph
from srmdrill.lms import canvas, moodle
from srmdrill.lms.files import refuse_to_lose_work, write_export
from srmdrill.lms.items import Assessment, Item, Pool, pose
from srmdrill.questions.question import Seed

MAX_VARIANTS = 50_000
_SECONDS_A_VARIANT = 0.003

_SYSTEMS = {"moodle": moodle.SYSTEM, "canvas": canvas.SYSTEM}


def export(
    bank: Bank,
    system: str,
    path: Path,
    selectors: Sequence[str] = (),
    *,
    plan: Plan | None = None,
    variants: int = 20,
    seed: Seed,
    choice: bool = False,
    title: str | None = None,
    force: bool = False,
    advance: Callable[[int, int], None] = lambda pools, total: None,
) -> dict[str, int]:
    """Write the file and any parts, and return how many variants each pool has.

    `advance` is told how many more pools are done, and of how many.
    """
    if plan and selectors:
        raise SrmdrillError("A plan names its own questions. Leave the selectors out.")
    slots = planned_slots(bank, plan, seed, choice) if plan else every_slot(bank, selectors, choice)
    if variants * len(slots) > MAX_VARIANTS:
        raise SrmdrillError(f"An export can hold {MAX_VARIANTS:,} variants in all. Ask for fewer.")
    if not force:
        refuse_to_lose_work(path)
    made, ids = dict[int, Pool](), [*dict.fromkeys(slot.id for slot in slots)]
    work = partial(_family_pools, bank, slots, system, variants, seed)
    for found in parallel_map(work, ids, seconds=variants * len(slots) * _SECONDS_A_VARIANT):
        made |= found
        advance(len(found), len(slots))
    pools, digits = [made[i] for i in range(len(slots))], len(str(len(slots)))
    if plan or len(ids) < len(slots):
        pools = [replace(x, number=f"Q{i:0{digits}}") for i, x in enumerate(pools, 1)]
    whole, *parts = _SYSTEMS[system].package(_assessment(pools, plan or Plan([]), title))
    write_export(path, whole, parts, force=force)
    return {pool.name: len(pool.items) for pool in pools}


def _assessment(pools: list[Pool], plan: Plan, title: str | None) -> Assessment:
    date = [Paragraph((plan.date,))] if plan.date else []
    return Assessment(
        printable((plan.title or "srmdrill") if title is None else title),
        (*date, *instruction_blocks(plan.instructions)),
        pools,
        is_test=bool(plan.entries),
    )


def _family_pools(
    bank: Bank, slots: list[Slot], system: str, size: int, seed: Seed, id: str
) -> dict[int, Pool]:
    """Fill a family's slots, by position. They draw in turn, so that no variant is in two."""
    own = {i: slot for i, slot in enumerate(slots) if slot.id == id}
    streams = {
        x.stream_key: x.family(bank).fresh(family_rng(seed, id), x.showing) for x in own.values()
    }
    items: dict[int, list[Item]] = {i: [] for i in own}
    taken = set[str]()
    for i, slot in [*own.items()] * size:
        fresh = (x for x in streams[slot.stream_key] if repr(x.parameters) not in taken)
        if variant := next(fresh, None):
            taken.add(repr(variant.parameters))
            items[i].append(pose(variant, _SYSTEMS[system], slot.choice))
    if not all(items.values()):
        raise SrmdrillError(f"{id} is asked more often than it has variants. Ask it less.")
    return {i: Pool(id, bank[id].title, items[i], x.points, x.section) for i, x in own.items()}
