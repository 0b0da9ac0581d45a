"""A column's name as words, and what the words of a shop's exports mean."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# A catalogue has these beside the ids that orders use.
SPARE_CODES = "handle ean upc gtin barcode".split()
# What an id may be of. A noun of an earlier list is the likelier, and then one that is earlier in its list.
NOUNS = {
    "user": [
        "user customer member reviewer rater visitor client account person".split(),
        "uid username".split(),
        "shopper buyer listener kunde kunden nutzer benutzer cliente usuario utilisateur household cust "
        "consumer purchaser subscriber patron reader viewer player learner student".split(),
        "email mail".split(),
        "anonymous distinct cookie session visit".split(),
    ],
    "item": [
        "item movie product book film article song track game business anime joke artist".split(),
        "isbn sku asin iid".split(),
        "variant stock venue video page artikel produkt produit producto produto prod".split(),
        SPARE_CODES,
    ],
    "basket": [
        "basket order invoice transaction cart receipt bestell rechnungs".split(),
        "bestellung rechnung beleg bon ticket bill commande pedido txn trx trans purchase sale".split(),
    ],
}
NOUNS_OF = {role: frozenset(noun for line in lines for noun in line) for role, lines in NOUNS.items()}
ALL_NOUNS = frozenset().union(*NOUNS_OF.values())
# The likeliest first.
IDS = "id key no nr number nummer code num numero codigo uuid guid identifier ref reference hash idx".split()
# These leave a name's meaning as it is.
NEUTRAL = _set("unique pseudo external hashed billing address line lineitem dim fk sk de the")

# The likeliest first.
TIMES = (
    "timestamp time datetime date at on ts tstamp when dt dat datum zeit zeitpunkt fecha epoch day".split()
)
# What a time may be of. Of the first few, the earlier is the likelier.
RANKED_EVENTS = "rating review reviewed event occurred invoice order ordered purchase".split()
EVENTS = frozenset(RANKED_EVENTS) | _set(
    "rated purchased bought transaction trans txn trx tx sale sales sold placed bestell rechnungs kauf "
    "commande action activity interaction click clicked view viewed watched played listened visit"
)
CLOCKS = _set("unix utc gmt local iso ms millis micros s sec seconds of")
CREATION = _set("created create creation")
UPDATES = _set("updated update modified changed edited")
STAGES = _set("paid payment approved processed completed confirmed closed end sent received server collector")
DISPATCH = _set("ship shipped shipping shipment delivered delivery fulfilled fulfillment dispatched")
EXPORTS = _set(
    "exported export extracted extract synced sync loaded load ingested imported import inserted snapshot "
    "batch run job file filename etl dbt fivetran airbyte sdc"
)
UNDOING = _set("cancelled canceled cancel cancellation refunded refund refunds returned return deleted")
OTHER_TIMES = _set(
    "birth birthday dob signup registered registration join joined since expiry expires expiration release "
    "released published publication premiere launch "
    "first last previous next estimated due limit offset"
)

KINDS = "kind event action behavior behaviour interaction feedback activity type".split()
QUANTITIES = _set("quantity qty units menge anzahl cantidad quantite quantité quantidade pieces pcs")
COUNTS = _set("count cnt n stück")
PRICES = _set("price preis einzelpreis prix precio prezzo preco")
SUMS = _set("amount amt revenue sales spend spent turnover gmv betrag umsatz importe montant")
TOTALS = _set("total subtotal gesamt extended ext linea ligne")
OTHER_MONEY = _set(
    "tax taxes vat discount disc coupon fee fees tip margin profit cost compare list regular original msrp "
    "rrp lifetime ltv average avg min max points balance outstanding duties weight commission rebate "
    "cashback freight deposit surcharge"
)
RATINGS = "rating ratings stars star score overall rate vote grade".split()
TITLES = "title name label".split()
STATUSES = _set("status state")

PLACES = _set(
    "store shop till register terminal pos lane branch outlet site location channel source platform device "
    "session cashier filiale kasse magasin tienda"
)
# People and things that an event names beside its own user and item.
BYSTANDERS = _set(
    "seller vendor supplier manufacturer merchant staff employee agent cashier rep referrer referring "
    "related recommended parent"
)
FACETS = _set(
    "tag tags genre genres category categories keywords brand colour color size type status country city "
    "gender author url image class subclass group department aisle region state segment tier zip postcode "
    "postal pin age year month week hour dow currency method note notes comment position rank index "
    "promotion campaign option seo is has row level language agent"
)
LABELS = _set("name title description desc bezeichnung")

MONEY = PRICES | SUMS | TOTALS | OTHER_MONEY | {"value"}
MEASURES = MONEY | QUANTITIES | COUNTS | frozenset(RATINGS)
_MODIFIERS = _set("unit net gross financial post")
_KNOWN = frozenset().union(
    *(ALL_NOUNS, IDS, NEUTRAL, TIMES, EVENTS, CLOCKS, CREATION, UPDATES, STAGES, DISPATCH, EXPORTS, UNDOING),
    *(OTHER_TIMES, KINDS, MEASURES, STATUSES, PLACES, BYSTANDERS, FACETS, LABELS, _MODIFIERS),
)
# Objects that only hold an event's fields.
_WRAPPERS = _set("properties context data payload ecommerce attributes traits params")
_FIELD_TYPE = re.compile(r":(token|float)(_seq)?$", re.IGNORECASE)
_LONGEST_NAME = 80
_SHORTEST_ENDING = 5


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    has_aside: bool  # Words in brackets, as in `Email (Billing)`, which only make a name less plain.

    def has(self, *kinds: frozenset[str] | list[str] | set[str]) -> bool:
        return any(word in kind for kind in kinds for word in self.words)

    def without(self, *kinds: frozenset[str] | list[str] | set[str]) -> list[str]:
        return [word for word in self.words if not any(word in kind for kind in kinds)]


def untyped(name: str) -> str:
    """RecBole's files write `user_id:token`."""
    return _FIELD_TYPE.sub("", name)


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", untyped(name).casefold())


def words_of(name: str) -> list[str]:
    """As they are written, without the digits."""
    return re.findall(r"[^\W\d_]+", _spaced(name))


@lru_cache(2**14)
def parsed(name: str) -> Name:
    """`StockCode`, `stock_code` and `STOCKCODE` have the same words. An order's line is one word."""
    *path, leaf = name[:_LONGEST_NAME].split(".")
    text = _spaced(" ".join([*(part for part in path if part not in _WRAPPERS), untyped(leaf)]))
    bare = re.sub(r"\(.*?\)|\[.*?\]", " ", text).replace("#", " number ").replace("e-mail", "email")
    words = " ".join(part for word in re.findall(r"[^\W\d_]+|\d+", bare) for part in _parts(word))
    words = re.sub(r"\b((order )?line item|order item|order line)\b", "lineitem", words).replace(
        "user name", "username"
    )
    return Name(tuple(words.replace("time stamp", "timestamp").split()), "(" in text or "[" in text)


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", untyped(name)).casefold()


def _parts(word: str) -> tuple[str, ...]:
    """The known words that were run together in this one; else a known ending, and what is before it."""
    if known := _known_parts(word):
        return known
    cuts = range(1, len(word) - _SHORTEST_ENDING + 1)
    return next(((word[:cut], word[cut:]) for cut in cuts if word[cut:] in MEASURES | {"datum"}), (word,))


@cache
def _endings() -> frozenset[str]:
    """Short words would be found in too many others, as `on` is in `season`."""
    return frozenset(word for word in _KNOWN if len(word) > 3) | _set("id no nr key sku qty at tax day")


def _known_parts(word: str) -> tuple[str, ...]:
    if word in _KNOWN:
        return (word,)
    if word.endswith("s") and (word[:-1] in ALL_NOUNS or word[:-1] in ("id", "line", "lineitem", "event")):
        return (word[:-1],)
    for cut in range(len(word) - 2, 2, -1):
        if word[:cut] in _KNOWN and (rest := _known_parts(word[cut:])) and rest[0] in _endings():
            return (word[:cut], *rest)
    return ()
