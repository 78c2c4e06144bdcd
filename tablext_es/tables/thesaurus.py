"""Everyday English names for the same attribute. The corpus supplies the rest, through columns that agree."""

from collections import defaultdict

# Words are singular, and a phrase's word order does not matter.
_SYNONYMS = """
altitude, elevation, height, elev, alt, height above sea level
population, pop, inhabitant, resident, census
area, surface, surface area
weight, mass, wt
width, breadth
duration, runtime, running time, length
price, cost, unit price
revenue, sale, turnover
profit, earning, net income
salary, wage, pay
quantity, qty
employee, staff, headcount, workforce
capacity, seat, seating
latitude, lat
longitude, lon, lng, long
country, nation, country origin
network, channel, broadcaster
nationality, citizenship, nat
city, town, municipality
state, province
address, street address
postcode, postal code, zip, zip code, post code
phone, telephone, tel
email, e mail, mail
website, web site, url, homepage
capital, capital city
headquarter, hq, head office
currency, monetary unit
company, firm, corporation, business
industry, sector
manufacturer, maker, make, brand
supplier, vendor
customer, client
founded, established, formed, foundation, founding, founding year, inception, year founded
born, birth date, dob, birthday
died, death date
birthplace, birth place
release date, released, release, year released, release year, premiere, publication date, published, first released
author, writer, written
director, directed
producer, produced
artist, performer, singer
film, movie
team, club
stadium, venue, ground, arena, home ground
manager, coach, head coach
party, political party
occupation, profession, job
gender, sex
colour, color
abbreviation, abbr, abbrev, acronym
language, language spoken
"""
# Not the same, but the second is what people mean by the first when nothing closer exists.
_NEAR = """
release date, year, date
release, year
released, year
founded, year
genre, category, type
country, nationality
country, origin
code, abbreviation, symbol, iso
location, city
location, place
headquarter, location
area, size
"""


def _closeness() -> dict[frozenset[str], dict[frozenset[str], float]]:
    table: dict[frozenset[str], dict[frozenset[str], float]] = defaultdict(dict)
    for text, closeness in ((_NEAR, 0.5), (_SYNONYMS, 0.75)):
        for line in text.strip().splitlines():
            names = [frozenset(name.split()) for name in line.split(", ")]
            for name in names:
                table[name].update({other: closeness for other in names if other != name})
    return dict(table)


_CLOSENESS = _closeness()


def related(first: frozenset[str], second: frozenset[str]) -> float:
    return _CLOSENESS[first].get(second, 0.0) if first in _CLOSENESS else 0.0


def related_words(name: frozenset[str]) -> set[str]:
    """The longest word of each related name."""
    return {max(sorted(other), key=len) for other in _CLOSENESS.get(name, ())}
