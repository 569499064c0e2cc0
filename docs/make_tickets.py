"""Write tickets.csv, new.csv and later.csv: synthetic support tickets, put together from a few phrases."""

import csv
import random
from pathlib import Path

# tag: how often it occurs, the things that it is about, and what goes wrong with them
TAGS = {
    "billing": (
        0.35,
        "invoice,card payment,monthly charge,plan",
        "is too high,was taken twice,shows the wrong tax",
    ),
    "login": (0.3, "password,sign-in link,security code,account", "is rejected,has expired,locks me out"),
    "shipping": (0.25, "parcel,delivery,tracking number,order", "never arrived,is a week late,went astray"),
    "crash": (0.2, "app,editor,desktop client,dashboard", "closes by itself,freezes,shows a blank screen"),
    "slow": (0.15, "search,upload,export,dashboard", "takes minutes,times out,keeps loading"),
    "refund": (0.1, "refund,returned item,credit note,order", "is still not paid back,was cancelled"),
    "privacy": (0.05, "personal data,address,history,account", "should be deleted,is visible to others"),
}
VAGUE = ["does not work", "looks wrong", "has a problem"]
ENDINGS = ["Please help.", "It started today.", "This is the second time.", "Any advice?", "Thanks."]


def ticket(number: int, rng: random.Random) -> list[str]:
    tags = [tag for tag, (share, _, _) in TAGS.items() if rng.random() < share] or [rng.choice(list(TAGS))]
    things = [rng.choice(TAGS[tag][1].split(",")) for tag in tags]
    faults = [rng.choice(TAGS[tag][2].split(",") + VAGUE) for tag in tags]
    text = " ".join(f"My {thing} {fault}." for thing, fault in zip(things, faults, strict=True))
    # As in real data, some tags are forgotten.
    kept = [tag for tag in tags if rng.random() < 0.95]
    return [f"T-{number}", f"{text} {rng.choice(ENDINGS)}", ",".join(kept)]


def write(name: str, rows: list[list[str]]) -> None:
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    rng = random.Random(0)
    tickets = [["id", "text", "tags"], *(ticket(number, rng) for number in range(1, 406))]
    write("tickets.csv", tickets[:401])
    write("new.csv", [row[:2] for row in tickets[:1] + tickets[401:]])
    later = [ticket(number, rng) for number in range(406, 606)]
    for row in later[::40]:  # a month on, there is a new tag
        row[1:] = "My voucher is not accepted.", "voucher"
    write("later.csv", tickets[:1] + later)
