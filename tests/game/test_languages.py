"""The decks in Japanese and Spanish."""

from random import Random

import pytest

from matchme.decks import load_deck
from matchme.game.clues import card_named_in
from matchme.game.deal import deal
from matchme.game.options import agree_options
from matchme.languages import shipped_languages

EDITIONS = [(deck, language) for deck in ("color", "shape") for language in shipped_languages()]

BANNED = {
    (
        "color",
        "ja",
    ): "赤ワイン、しろくま、ブルーベリー、ﾌﾞﾙｰﾍﾞﾘｰ、シロクマ、白熊、クロネコ、黒板、青空、あおむし、"
    "赤とんぼ、アカトンボ、あかずきん、真っ赤、まっかな秋、まっくろくろすけ、まっしろ、モンシロチョウ、"
    "大きなあかい車、白雪姫、しらゆきひめ、紅白、金メダル、きんぎょ、金魚、金の斧、黄金、金髪、金、"
    "銀メダル、ぎんいろ、シルバーカー、ゴールデンレトリバー、緑茶、みどりの窓口、グリーンピース、黄身、"
    "きいろい花、イエローカード、むらさきいも、紫キャベツ、抹茶色、こげ茶、灰色の空、ねずみ色、グレーのスーツ、"
    "ピンクパンサー、桃色、オレンジジュース、水色、ライムソーダ、レッドカード、ブラックホール、ホワイトデー、"
    "くろうさぎ、あかいりんご、赤ちゃんの赤い靴、面白い白、ブ\u200bルー",
    ("color", "es"): "vino blanco, Casa Blanca, ROJO, rojas, rojizo, pelirroja, petirrojo, "
    "infrarrojos, Caperucita Roja, azules, azulado, verdes, verdoso, amarillas, amarillento, "
    "negrita, agujeros negros, grises, grisáceo, marrón, marrones, color café, morada, púrpura, "
    "rosas, rosado, naranjas, anaranjada, medalla de oro, doradas, plata, plateados, celeste, "
    "Blancanieves, blanquear, rojiblanco, azulgrana, albiceleste, lima, ｖｅｒｄｅ",
    (
        "shape",
        "ja",
    ): "日の丸、ひのまる、まんまる、丸いケーキ、まるい月、"
    "円盤、円、流れ星、ながれぼし、星空、おほしさま、"
    "スターウォーズ、スーパースター、三角定規、さんかく、トライアングル、四角い箱、ましかく、正方形、"
    "ハートマーク、ﾊｰﾄ、しずく、水滴、楕円、台形、半円、二本線、2本線、ミステリーサークル",
    ("shape", "es"): "círculos, sierra circular, semicírculo, estrella de mar, superestrella, "
    "cielo estrellado, gotitas, cuentagotas, corazones, corazoncito, raíz cuadrada, triangular, "
    "elíptica, trapecio, doble línea",
}
ALLOWED = {
    (
        "color",
        "ja",
    ): "面白い、おもしろい、おしろい、告白、赤ちゃん、"
    "あかちゃん、青春、金曜日、お金、貯金箱、金庫、"
    "引き金、金属、銀行、銀河、ぎんなん、ペンギン、チキン、キング、きんぴら、キンカン、アカウント、アカペラ、"
    "あかり、あかるい、さかな、ばか、シロップ、しろうと、お城、おしろ、うしろ、むしろ、マシュマロ、"
    "クロワッサン、クローバー、クロール、クロスワード、ふくろう、ざくろ、まぐろ、どくろ、てぶくろ、"
    "マイクロバス、くろうと、あおむけ、あさがお、お茶、茶碗、抹茶、おもちゃ、かぼちゃ、桃、灰皿、水、"
    "グレープフルーツ、グレーテル、スライム、クライマックス、プライム、ブルース・リー、ブルドッグ、"
    "サラブレッド、フレッド、ゴール、オレオ、紫陽花、うみどり、きりん、マッカーサー、紅茶、red",
    ("color", "es"): "cerrojo, arrojo, manojo, tesoro, loro, toro, coro, oropéndola, plátano, "
    "platillo, plataforma, clima, limón, limonada, Limache, verdad, verdura, verdugo, azulejo, "
    "enamorado, moratón, mora, adorado, Dora, prosa, rosario, mariposa, rosquilla, grisú, "
    "peregrino, celestial, camarilla, café, blando, red, pan",
    (
        "shape",
        "ja",
    ): "100円、五百円玉、百円ショップ、円安、丸ごと、"
    "弾丸、まるで、マルゲリータ、マルチーズ、だるま、"
    "とまる、ほしい、ほしがき、うめぼし、図星、ポスター、ハムスター、モンスター、トースター、スタート、"
    "カスタード、資格、たしかに、参加、えんぴつ、こうえん、点滴、ハードル、しずか、台所、線路",
    ("shape", "es"): "circo, circuito, circulación, cuadro, cuadrilla, Bogotá, agotado, gótica, "
    "bigote, estrellarse, coraza, trapecista, eclipse, línea, doble, star",
}


def cases(table):
    return [
        (*edition, word)
        for edition, words in table.items()
        for word in words.replace("、", ", ").split(", ")
    ]


@pytest.mark.parametrize(("deck", "language", "word"), cases(BANNED))
def test_a_clue_may_not_name_a_card(deck, language, word):
    assert card_named_in(word, load_deck(deck, language))


@pytest.mark.parametrize(("deck", "language", "word"), cases(ALLOWED))
def test_a_word_that_only_holds_the_letters_or_the_sound_is_fine(deck, language, word):
    assert card_named_in(word, load_deck(deck, language)) is None


@pytest.mark.parametrize(
    ("language", "word", "card"),
    [("ja", "黄緑", "lime"), ("ja", "黄金", "gold"), ("es", "azul claro", "pale_blue")],
)
def test_the_refusal_names_the_right_card(language, word, card):
    assert card_named_in(word, load_deck("color", language)).id == card


@pytest.mark.parametrize(("deck", "language"), EDITIONS)
def test_every_card_is_banned_and_found_by_each_of_its_names(deck, language):
    deck = load_deck(deck, language)
    for card in deck.cards:
        assert card_named_in(card.name, deck)
        assert {deck.card(name).id for name in (card.name, *card.aliases)} == {card.id}


@pytest.mark.parametrize(
    ("deck", "language", "names"),
    [
        ("color", "ja", ["あかり", "佐藤", "青木"]),
        ("color", "ja", ["Ms Brown", "シロー", "みどり"]),
        ("color", "es", ["Rosario", "Dora", "Blanca"]),
        ("shape", "ja", ["マルコ", "田中", "星野"]),
        ("shape", "es", ["Ringo Star", "Ester", "Estrella"]),
    ],
)
def test_whoever_has_a_card_in_their_name_starts(deck, language, names):
    deck = load_deck(deck, language)
    starts = {deal(deck, agree_options(deck), names, Random(n)).start_seat for n in range(20)}
    assert starts == {2}


@pytest.mark.parametrize("language", shipped_languages())
def test_select_mode_has_words_of_its_own_that_name_no_colour(language):
    deck = load_deck("color", language)
    words = [
        topic.text for card in deck.subject_cards("select", "regular") for topic in card.topics
    ]
    assert len(set(words)) == len(words) == 160
    assert not [word for word in words if card_named_in(word, deck)]


@pytest.mark.parametrize("language", ["ja", "es"])
@pytest.mark.parametrize("deck", ["color", "shape"])
def test_subject_cards_are_the_languages_own_and_laid_out_like_the_english(deck, language):
    english, deck = load_deck(deck), load_deck(deck, language)

    def layout(edition):
        sides = edition.subjects.items()
        return {side: [[t.special for t in card.topics] for card in cards] for side, cards in sides}

    assert layout(deck) == layout(english)
    assert all(deck.subjects[side] != english.subjects[side] for side in deck.subjects)
