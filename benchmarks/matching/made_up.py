"""Made-up lists of companies, people, products, addresses and places, with tables to link to them.

The public sets have few of the things that a firm's own files are full of: shortened words, nicknames, pack sizes,
relatives, and lists of five entries. A seed decides everything here, and the labels are true by construction.
"""

import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

from anyascii import anyascii
from faker import Faker
from nicknames import NickNamer

LOCALES = ("en_US", "en_GB", "en_GB", "de_DE", "fr_FR", "es_ES", "nl_NL", "sv_SE", "pl_PL", "it_IT")
TRADES = (
    "Engineering", "Logistics", "Bakery", "Consulting", "Manufacturing", "Motors", "Pharmacy", "Plumbing", "Insurance",
    "Associates", "Brothers", "Technologies", "Construction", "Management", "Laboratories", "Systems", "Supply",
    "Distribution", "Services", "Industries", "Electric", "Foods", "Hospital", "University", "College", "Transport",
    "International", "Development", "Equipment", "Partners", "Printing", "Dental", "Steel", "Books", "Energy",
)  # fmt: skip
LEGAL_FORMS = ("Ltd", "Limited", "Inc.", "LLC", "GmbH", "S.A.", "B.V.", "Oy", "Pty Ltd", "Corp", "Company", "Group")
BODIES = ("Institute", "Society", "Council", "Trust", "Agency", "Union", "Federation", "Board", "Museum")
GOODS = ("Shampoo", "Coffee", "Primer", "Battery", "Screws", "Juice", "Tablets", "Monitor", "Filter", "Rice", "Drill")
SORTS = ("Red", "Black", "Blue", "Classic", "Light", "Organic", "Pro", "Mini", "Extra", "Plain", "Lemon", "Matt")
UNITS = ("ml", "L", "g", "kg", "mg", "mm", "cm", "GB", "W", "pack")
AMOUNTS = ("0.5", "1", "1.5", "2", "2.5", "5", "7.5", "10", "12", "15", "20", "25", "50", "75", "100", "250", "500")
STREETS = {
    "Street": "St", "Road": "Rd", "Avenue": "Ave", "Drive": "Dr", "Lane": "Ln", "Place": "Pl", "Court": "Ct",
    "Parkway": "Pkwy", "Terrace": "Ter", "Square": "Sq", "Highway": "Hwy", "Crescent": "Cres", "Boulevard": "Blvd",
}  # fmt: skip
SIDES = {"North": "N", "South": "S", "East": "E", "West": "W"}
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
OTHER_HEADERS = {
    "Seat": "Centre",
    "City": "Town",
    "Born": "DOB",
    "Tax id": "Fiscal code",
    "Street": "Address",
    "Price": "Unit cost",
}


@dataclass(frozen=True)
class Thing:
    name: str
    fields: dict


@dataclass(frozen=True)
class MadeUp:
    listed: list  # lines with the headers first, and an id in front
    rows: list  # lines with the headers first
    gold: list  # for each row an id, or None


@cache
def _faker(locale):
    return Faker(locale)


@cache
def _nicknames():
    return NickNamer()


def slip(dice, text):
    places = [place for place in range(1, len(text) - 1) if text[place - 1 : place + 2].isalpha()]
    if len(places) < 4:
        return text
    place = dice.choice(places)
    before, letter, after = text[:place], text[place], text[place + 1 :]
    slips = (before + after, before + letter * 2 + after, before + after[0] + letter + after[1:])
    return dice.choice([*slips, before + dice.choice("aeinrst") + after])


def respaced(dice, name):
    """'Tarn Mobil' for 'TarnMobil', or the other way round."""
    place = dice.randrange(1, max(2, len(name) - 2))
    if " " in name and dice.random() < 0.5:
        return re.sub(r"(?<=[a-z]) (?=[A-Z])", dice.choice(["", "-"]), name, count=1)
    return f"{name[:place]} {name[place:]}" if name[place - 1 : place + 3].isalpha() and len(name) > 6 else name


def shortened(dice, word):
    if len(word) < 6 or not word.isalpha():
        return word
    consonants = word[0] + re.sub("[aeiou]", "", word[1:])
    return dice.choice([word[:3], word[:4], word[:4] + ".", word[:5], consonants[:3], consonants[:2] + word[-1]])


class Domain:
    """`respell` gives another name of the same thing, and `sibling` a like name of another thing."""

    header = "Name"
    row_fields = ()  # which the rows have as a column, and the list only in its names
    untidiness = (0.1, 0.4, 0.8)

    def __init__(self, dice, faker):
        self.dice, self.faker = dice, faker
        self.cities = [faker.city() for _ in range(dice.choice([3, 10, 50]))]

    def city(self):
        return self.dice.choice(self.cities)

    def digits(self, count):
        return str(self.dice.randrange(10 ** (count - 1), 10**count))

    def related(self, thing, name, shared=()):
        """Another thing, which may have some of this one's fields."""
        kept = {field: thing.fields[field] for field in shared if self.dice.random() < 0.5}
        return Thing(name, self.new().fields | kept)


class Companies(Domain):
    header = "Company"

    def new(self):
        dice, faker = self.dice, self.faker
        owner = dice.choice([faker.last_name, faker.last_name, faker.city, lambda: faker.word().title()])()
        words = [owner, *dice.sample(TRADES, dice.choice([0, 1, 1, 2, 2]))]
        words += dice.sample(LEGAL_FORMS, dice.choice([0, 0, 1]))
        fields = {"City": self.city(), "Street": faker.street_address(), "Tax id": f"GB{self.digits(8)}"}
        return Thing(" ".join(words), fields | {"Phone": self.digits(9)})

    def respell(self, name):
        dice, words = self.dice, name.split()
        form = next((form for form in LEGAL_FORMS if name.endswith(f" {form}")), "")
        bare = name.removesuffix(form).strip()
        spellings = [bare if form else f"{name} {dice.choice(LEGAL_FORMS)}"] * 4
        spellings += [" ".join([words[0], *(shortened(dice, word) for word in words[1:])])] * 3
        spellings += [name.replace(" ", "", 1), f"The {name}", f"{bare} #{self.digits(4)}", slip(dice, name)]
        if len(bare.split()) > 2:
            spellings += ["".join(word[0] for word in bare.split()).upper(), bare.rpartition(" ")[0]] * 3
        return dice.choice(spellings)

    def sibling(self, thing):
        owner, *rest = thing.name.split()
        same_owner = f"{owner} {self.dice.choice(TRADES)}"
        same_trade = " ".join([self.faker.last_name(), *rest])
        return self.related(thing, self.dice.choice([same_owner, same_trade]), ["City"])


class Institutions(Companies):
    """Long names, which people shorten to their initials."""

    header = "Organisation"

    def new(self):
        dice = self.dice
        place = dice.choice([self.faker.last_name, self.faker.city])()
        trade, other_trade = dice.sample(TRADES, 2)
        body = dice.choice(BODIES)
        names = [f"{place} {trade} {body}", f"{place} {body} of {trade}", f"{body} for {trade} and {other_trade}"]
        return replace(super().new(), name=dice.choice(names))

    def respell(self, name):
        acronym = "".join(word[0] for word in name.split() if word[0].isupper())
        return self.dice.choice([acronym, acronym, ".".join(acronym), super().respell(name)])


class People(Domain):
    def new(self):
        dice, faker = self.dice, self.faker
        middle = dice.choice(["", "", "", "", f" {faker.first_name()[0]}.", f" {faker.first_name()}"])
        born = f"{dice.randint(1940, 2010)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
        fields = {"Born": born, "City": self.city(), "Street": faker.street_address(), "Tax id": self.digits(7)}
        return Thing(f"{faker.first_name()}{middle} {faker.last_name()}", fields | {"Postcode": self.digits(5)})

    def respell(self, name):
        dice, (first, *_, last) = self.dice, name.split()
        spellings = [f"{last}, {name.removesuffix(last).strip()}"] * 3
        spellings += [f"{first[0]}. {last}", f"{last}, {first[0]}", f"{first} {last}", f"Dr {name}", slip(dice, name)]
        if nicknames := sorted(_nicknames().nicknames_of(first)):
            spellings += [f"{dice.choice(nicknames).title()} {last}"] * 2
        if not name.isascii():
            spellings += [name.translate(UMLAUTS), anyascii(name)] * 3
        return dice.choice(spellings)

    def sibling(self, thing):
        first, *_, last = thing.name.split()
        relative = self.related(thing, f"{self.faker.first_name()} {last}", ["City", "Street", "Postcode"])
        junior = self.related(thing, f"{thing.name} Jr.", ["City", "Street", "Postcode"])
        stranger = self.related(thing, f"{first} {self.faker.last_name()}")
        twin = Thing(relative.name, thing.fields | {"Tax id": self.digits(7)})
        return self.dice.choice([relative, relative, twin, junior, stranger, stranger])


class Products(Domain):
    header = "Item"

    def __init__(self, dice, faker):
        super().__init__(dice, faker)
        self.brands = [faker.last_name() for _ in range(dice.choice([4, 30]))]

    def new(self):
        dice = self.dice
        size = f"{dice.choice(AMOUNTS)}{dice.choice(['', ' '])}{dice.choice(UNITS)}"
        model = f"{self.faker.lexify('??').upper()}-{self.digits(3)}"
        words = [dice.choice(self.brands), dice.choice(GOODS), *dice.sample(SORTS, dice.choice([0, 1]))]
        fields = {"Price": f"{dice.lognormvariate(2.5, 1):.2f}", "Barcode": self.digits(13)}
        fields |= {"Maker": dice.choice(self.brands), "Pack": dice.choice(AMOUNTS[5:])}
        return Thing(" ".join([*words, dice.choice([size, size, model])]), fields)

    def respell(self, name):
        dice, (brand, goods, *rest) = self.dice, name.split()
        spaced = re.sub(r"(?<=\d)( ?)(?=[A-Za-z])", lambda found: "" if found[1] else " ", name).replace("-", "")
        short = " ".join([brand, shortened(dice, goods), *rest])
        return dice.choice([spaced, spaced, short, " ".join([goods, *rest, brand]), slip(dice, name)])

    def sibling(self, thing):
        dice, (brand, goods, *rest) = self.dice, thing.name.split()
        other_size = re.sub(r"[\d.]+", dice.choice(AMOUNTS), thing.name, count=1)
        other_sort = " ".join([brand, goods, dice.choice(SORTS), *(word for word in rest if word not in SORTS)])
        name = dice.choice([other_size, other_size, other_sort, f"{thing.name} {dice.choice(SORTS)}"])
        of_the_range = {field: thing.fields[field] for field in ("Maker", "Pack")}
        return Thing(name, self.related(thing, name, ["Price"]).fields | of_the_range)


class Catalogue(Products):
    """Two shops describe one model in words of their own, so that its number is most of what they share."""

    untidiness = (0.95,)

    def __init__(self, dice, faker):
        super().__init__(dice, faker)
        self.praise = [faker.word().title() for _ in range(60)]
        self.parts = {}
        self.series = [faker.lexify("?" * dice.randint(1, 3)).upper() for _ in range(12)]

    def described(self, brand, goods, model):
        dice = self.dice
        words = [*dice.sample(self.praise, dice.randint(0, 6)), *dice.sample(SORTS, dice.choice([0, 1]))]
        words += [goods] * (dice.random() < 0.8) + [f"{dice.choice(AMOUNTS)}{dice.choice(UNITS)}"] * dice.choice(
            [0, 0, 1]
        )
        return " ".join([brand, *words, model] if dice.random() < 0.5 else [brand, model, *words])

    def new(self):
        dice = self.dice
        parts = (
            dice.choice(self.brands),
            dice.choice(GOODS),
            f"{dice.choice(self.series)}-{self.digits(dice.randint(3, 4))}",
        )
        return self.with_parts(*parts)

    def with_parts(self, *parts):
        thing = Thing(self.described(*parts), {"Price": f"{self.dice.lognormvariate(4, 1):.2f}"})
        self.parts[thing.name] = parts
        return thing

    def respell(self, name):
        brand, goods, model = self.parts[name]
        model = model.replace("-", self.dice.choice(["-", "", "", " "])) + self.dice.choice(["", "", "", "B", "/EU"])
        return self.described(brand, goods, model)

    def sibling(self, thing):
        brand, goods, model = self.parts[thing.name]
        series, number = model.split("-")
        return self.with_parts(brand, goods, f"{series}-{int(number) + self.dice.choice([1, 10, 20, 100])}")


class Addresses(Domain):
    header = "Address"

    def new(self):
        dice = self.dice
        words = [self.digits(dice.randint(1, 4)), *dice.sample(sorted(SIDES), dice.choice([0, 0, 1]))]
        words += [self.faker.last_name(), dice.choice(sorted(STREETS))]
        words += dice.choice([[], [], [], ["Apartment", self.digits(1)], ["Suite", self.digits(3)]])
        return Thing(" ".join(words), {"City": self.city(), "Postcode": self.digits(5)})

    def respell(self, name):
        short = STREETS | SIDES | {"Apartment": "Apt", "Suite": "Ste"}
        usual = " ".join(short.get(word, word) for word in name.split())
        return self.dice.choice([usual, usual, usual, slip(self.dice, usual)])

    def sibling(self, thing):
        number, street = thing.name.split(" ", 1)
        next_door = f"{int(number) + self.dice.choice([1, 2, 10])} {street}"
        other_side = re.sub("|".join(SIDES), self.dice.choice(sorted(SIDES)), thing.name)
        return self.related(thing, self.dice.choice([next_door, other_side]), ["City", "Postcode"])


class Places(Domain):
    """Mostly single words, where one letter or one more word is another place."""

    header = "Place"

    def new(self):
        name = self.dice.choice([self.faker.country, self.faker.city, self.faker.last_name])()
        return Thing(
            name, {"Seat": self.faker.city(), "City": self.city(), "Area": self.digits(self.dice.randint(2, 6))}
        )

    def respell(self, name):
        title = self.dice.choice(["Republic of", "Kingdom of", "City of", "Rep.", "State of"])
        spellings = [f"{name}, {title}", f"{name} ({title})", f"{name} ({self.faker.lexify('???').upper()})"]
        misspelt = slip(self.dice, name) if len(name) > 7 else name
        return self.dice.choice([*spellings, anyascii(name), misspelt, misspelt, misspelt])

    def sibling(self, thing):
        dice, name = self.dice, thing.name
        other_start = dice.choice("BGLMRZ") + name[1:]
        other_letter = name[:1] + dice.choice("clnr") + name[2:]
        longer = [f"{dice.choice(['New', 'Port', *SIDES])} {name}", name + dice.choice(["ia", "a", "ton", "s"])]
        return self.related(thing, dice.choice([other_start, other_letter, *longer]))


class Towns(Domain):
    """The list tells namesakes apart in their names, and the table in a column."""

    header = "Town"
    row_fields = ("Region",)
    untidiness = (1,)

    def __init__(self, dice, faker):
        super().__init__(dice, faker)
        self.regions = [faker.country() for _ in range(25)]
        self.pattern = dice.choice(["{}, {}", "{} ({})"])
        self.towns = [faker.last_name() for _ in range(dice.choice([10, 100, 1000]))]

    def in_some_region(self, town):
        region = re.sub(r"[(),]", "", self.dice.choice(self.regions))
        return Thing(self.pattern.format(town, region), {"Region": region})

    def new(self):
        return self.in_some_region(self.dice.choice(self.towns))

    def respell(self, name):
        return re.split(r", | \(", name)[0]

    def sibling(self, thing):
        return self.in_some_region(self.respell(thing.name))


class Grades(Domain):
    """Short labels, which are the same or not."""

    header = "Grade"

    def new(self):
        dice = self.dice
        letters = dice.choice("ABCDEFMS") * dice.randint(1, 3) + dice.choice(["", "", "1", "2", "10"])
        return Thing(letters + dice.choice(["", "", "+", "-"]), {})

    def respell(self, name):
        return name

    def sibling(self, thing):
        return Thing(thing.name.rstrip("+-") + self.dice.choice(["", "+", "-"]), {})


DOMAINS = (
    Companies,
    Companies,
    Companies,
    Institutions,
    People,
    People,
    People,
    Products,
    Products,
    Catalogue,
    Catalogue,
    Addresses,
    Places,
    Places,
    Towns,
    Grades,
    Grades,
)


def _identity(thing, fields):
    """What a careful reader could tell two things apart by."""
    return thing.name.casefold(), *(thing.fields[field] for field in fields)


def _things(domain, count, fields):
    dice, things = domain.dice, {}
    siblings = dice.choice([0, 0.1, 0.3])
    for _ in range(count):
        thing = domain.new()
        if things and dice.random() < siblings:
            other = dice.choice(list(things.values()))
            is_namesake = fields and not domain.row_fields and dice.random() < 0.4
            thing = replace(thing, name=other.name) if is_namesake else domain.sibling(other)
        things.setdefault(_identity(thing, fields), thing)
    return list(things.values())


def _as_typed(domain, thing, fields, untidiness):
    dice, name = domain.dice, thing.name
    if dice.random() < untidiness:
        name = domain.respell(name) if dice.random() < 0.9 else respaced(dice, name)
    if isinstance(domain, People) and len(fields) > 2 and dice.random() < untidiness / 8:
        name = f"{thing.name.split()[0]} {domain.faker.last_name()}"  # has married
    if isinstance(domain, Places | Companies) and {"Seat", "Tax id"} & {*fields} and dice.random() < 0.1:
        name = domain.new().name  # was renamed
    cells = []
    for field in fields:
        value, luck = thing.fields[field], dice.random()
        may_change = field not in ("Born", "Tax id", "Barcode", "Region", "Seat")
        if luck < untidiness / 8:
            value = ""
        elif luck < untidiness / 4:
            value = domain.new().fields[field] if may_change else value
        elif luck < untidiness / 3:
            value = slip(dice, value)
        cells.append(value)
    return [name.upper() if dice.random() < untidiness / 3 else name, *cells]


def _absent(domain, things, fields):
    """A thing that the list lacks. A namesake is one only where some field can show it."""
    dice = domain.dice
    sibling = domain.sibling(dice.choice(things))
    namesake = replace(domain.new(), name=dice.choice(things).name)
    if len(fields) > 1 and dice.random() < 0.15:
        return namesake
    thing = dice.choice([sibling, domain.new()])
    return None if any(thing.name.casefold() == other.name.casefold() for other in things) else thing


def make_up(seed):
    dice = random.Random(seed)
    faker = _faker(dice.choice(LOCALES))
    faker.seed_instance(seed)
    domain = dice.choice(DOMAINS)(dice, faker)
    known = sorted(domain.new().fields.keys() - domain.row_fields)
    listed_fields = dice.sample(known, dice.randint(0, len(known)))
    fields = [*listed_fields[: dice.choice([0, 1, 2, 5, 5])], *domain.row_fields]
    things = _things(domain, dice.choice([3, 5, 8, 8, 20, 60, 300, 1500]), fields)
    untidiness = dice.choice(domain.untidiness)
    absent_share = dice.choice([0.05, 0.2, 0.4])
    count = dice.choice([1, 3, 5, 8, 20, 50])
    chosen = dice.choices(range(len(things)), k=count)
    if dice.random() < 0.6:  # each thing once, as in a second list, and not as in a file of orders
        chosen = dice.sample(range(len(things)), min(count, len(things)))
    rows, gold = [], []
    for number in chosen:
        absent = _absent(domain, things, fields) if dice.random() < absent_share else None
        rows.append(_as_typed(domain, absent or things[number], fields, untidiness))
        gold.append(None if absent else f"N{number}")
    headers = [OTHER_HEADERS.get(field, field) if dice.random() < 0.3 else field for field in fields]
    listed = [[f"N{n}", thing.name, *map(thing.fields.get, listed_fields)] for n, thing in enumerate(things)]
    return MadeUp([["id", "name", *listed_fields], *listed], [[domain.header, *headers], *rows], gold)


def as_entities(seed, made_up):
    """The list as a small knowledge base has it: with types and popularity, and with namesakes under longer labels."""
    dice = random.Random(seed)
    (_, _, *fields), *lines = made_up.listed
    bearers = Counter(name for _, name, *_ in lines)
    type_name = made_up.rows[0][0]
    for entity_id, name, *values in lines:
        entity = {"id": entity_id, "label": name, "types": [type_name], "popularity": round(dice.lognormvariate(4, 1))}
        if bearers[name] > 1 or dice.random() < 0.1:
            addition = dice.choice(BODIES)
            entity["label"] = dice.choice([f"{name} ({addition})", f"{addition} of {name}"])
            entity["aliases"] = [name]
        yield entity | {"facts": {field: [value] for field, value in zip(fields, values, strict=True)}}
