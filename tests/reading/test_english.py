import pytest

from agents.errors import InputError
from agents.reading.concepts import Reading
from agents.reading.reader import read_page


def concept_of(word, text, title="", **options):
    concepts = read_page(title, text, language="en", **options).concepts
    return next((concept for concept in concepts if word in concept.words), None)


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("bank", "She paid the cheque into the bank and asked about a loan and its interest.", "08420278-n"),
        (
            "bank",
            "We moored the canoe on the muddy bank of the river, among reeds and willows.",
            "09213565-n",
        ),
        (
            "crane",
            "The crane waded through the marsh, with herons and other birds nesting nearby.",
            "02012849-n",
        ),
        (
            "crane",
            "A crane lifted the steel beams with its hook and cable at the building site.",
            "03126707-n",
        ),
        ("Turkey", "Ministers flew from Greece to Turkey for talks in Ankara.", "09039411-n"),
        ("US", "They told us that the US had signed the treaty with Canada.", "09044862-n"),
        ("black holes", "Astronomers found two black holes in the galaxy.", "09223177-n"),
        ("mice", "Cats hunt mice and rats in the barn.", "02330245-n"),
        ("erupted", "The volcano erupted and lava flowed down the mountain.", "00307568-v"),
        ("shoes", "She bought leather shoes and socks.", "04199027-n"),
        ("teeth", "The dentist pulled two teeth.", "05282746-n"),
        ("volcanic", "The island has volcanic soil.", "09472597-n"),
        ("Einstein", "Albert Einstein played the violin. Later Einstein moved.", "10954498-n"),
        ("St. Louis", "The train stopped in St. Louis that night.", "09107626-n"),
        ("Kubernetes", "We run Kubernetes in production.", "term:kubernetes"),
        ("C++", "It is written in C++ and C#.", "term:c++"),
        ("C#", "It is written in C++ and C#.", "term:c#"),
        (".NET", "It runs on .NET and Node.js.", "term:.net"),
        ("Node.js", "It runs on .NET and Node.js.", "term:node.js"),
        ("COVID-19", "Schools closed during COVID-19.", "term:covid-19"),
        ("APIs", "Both APIs return JSON.", "term:api"),
        ("Apple", "Yesterday Apple released a phone and a laptop.", "term:apple"),
        ("Bacon", "The film stars Kevin Bacon as a detective.", "term:bacon"),
        ("Henry", "The barons rebelled, and Henry fled with his army.", "term:henry"),
        ("Berners-Lee", "The web was invented by Tim Berners-Lee.", "term:berners-lee"),
    ],
)
def test_a_word_gets_its_concept(word, text, expected):
    assert concept_of(word, text).id == expected


@pytest.mark.parametrize("method", ["context", "resnik"])
def test_a_word_in_lower_case_is_no_name(method):
    text = "The poet and the writer saw a crane and a turkey."
    assert [concept_of(word, text, method=method).label for word in ("crane", "turkey")] == [
        "crane",
        "turkey",
    ]


@pytest.mark.parametrize("word", ["us", "the", "1984", "3.9M", "https://example.org/volcano", "mathrm"])
def test_what_names_no_topic_is_no_concept(word):
    assert concept_of(word, "They gave us the 3.9M in 1984: https://example.org/volcano \\mathrm{x}") is None


def test_an_expression_decides_its_main_word():
    text = "The bass is popular. Ask for sea bass."
    assert concept_of("bass", text).id in {"02565573-n", "07777945-n", "07777512-n", "07777840-n"}


def test_resniks_method_follows_the_most_informative_subsumer():
    assert concept_of("crane", "crane, heron, egret", method="resnik").id == "02012849-n"
    assert concept_of("crane", "crane, winch, hoist", method="resnik").id == "03126707-n"


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="context or resnik"):
        read_page("Title", "", method="lesk")


def test_the_title_outweighs_a_heading_and_a_heading_the_body():
    filler = "and so on " * 40
    reading = read_page("Zorblax", f"{filler} Quuxle", headings=["Frobnitz"], language="en")
    assert [(one.label, one.in_title, one.position) for one in reading.concepts] == [
        ("Zorblax", True, 0),
        ("Frobnitz", False, 0),
        ("Quuxle", False, 120),
    ]


def test_vague_words_give_way_to_the_topic():
    text = "People use a number of things each year. The use of this number takes years. Glaciers melt."
    assert read_page("", text, language="en").concepts[0].label == "glacier"


def test_a_title_alone_is_read():
    reading = read_page("How Volcanoes Shape New York And Kubernetes", "")
    assert reading.language == "en"
    assert {"volcano", "New York", "Kubernetes"} <= {concept.label for concept in reading.concepts}


def test_a_reading_survives_storage():
    reading = read_page("Volcanoes", "Lava flows from Etna.")
    assert Reading.from_json(reading.to_json()) == reading
