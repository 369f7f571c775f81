"""Put together all that a document says of its parties."""

from dataclasses import dataclass

from tippee.kb.reading import Fact, Party, Sanction, Tip
from tippee.nlp.people.cast import Cast
from tippee.nlp.people.conduct import Conduct, find_conduct
from tippee.nlp.people.insiders import insider_probabilities
from tippee.nlp.people.jobs import find_jobs
from tippee.nlp.people.outline import Outline
from tippee.nlp.people.roster import find_roster
from tippee.nlp.people.sanctions import find_sanctions
from tippee.nlp.people.statuses import find_statuses
from tippee.nlp.people.sums import find_sum_lists
from tippee.nlp.people.tips import find_tips
from tippee.nlp.reliability import reliability


@dataclass(frozen=True)
class People:
    parties: tuple[Party, ...]
    tips: tuple[Tip, ...]
    sanctions: tuple[Sanction, ...]


def find_people(outline: Outline) -> People:
    roster = find_roster(outline, insider_probabilities(outline))
    insiders = {name: member.accused for name, member in roster.items() if member.accused}
    cast = Cast(outline, roster)
    tips = find_tips(cast if len(insiders) == len(roster) else Cast(outline, insiders), insiders)
    statuses = find_statuses(cast, roster)
    sum_lists = find_sum_lists(outline)
    conduct = find_conduct(cast, insiders, tips, sum_lists)
    jobs, employers = find_jobs(cast, [name for name in roster if roster[name].is_person])

    parties = []
    for name, member in roster.items():
        span = outline.document.span(name.fullest.start, name.fullest.end)
        status = statuses[name]
        # The accusation stays on record, but no deed is put down to someone who was let go.
        deeds = (
            Conduct() if status.value in ("cleared", "dismissed") else conduct.get(name, Conduct())
        )
        charged = member.capacity == "named" and status.value != "named"
        parties.append(
            Party(
                Fact(
                    name.text,
                    span,
                    max(member.accused or 0, reliability(f"party {member.capacity}")),
                ),
                member.is_person,
                "defendant" if charged else member.capacity,
                Fact(True, span, member.accused) if member.accused else None,
                name.spellings,
                status,
                job=jobs.get(name),
                employer=employers.get(name),
                **vars(deeds),
            )
        )
    return People(tuple(parties), tips, find_sanctions(cast, sum_lists))
