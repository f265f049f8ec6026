"""Ids and offsets from Hugging Face's tokenizers, on a small vocabulary and under each setting."""

import json
import random
import string
from pathlib import Path

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

WORDS = """the The patient was admit ##ted un ##aff ##able express ##ion ##ions TNF tnf ICAM induces
    2000 ##00 50 cafe café Café naive ##ïve resume İ ##stanbul straße σ ##ς ##σ ο ##δ ##ο
    한 ##국 ᄒ ##ᅡ ##ᆫ ##ᄀ ##ᅮ ##ᆨ が か ##き 😀 ##😀 👍 ##🏽 ❤ ##\ufe0f ##\u0301 ##\u0307 € ２ ##０ ａ ＃
    患 者 于 月 日 入 院 公 司 质 押 万 股 豈 𠀀 ##者 ##股 患者 ， 。 《 》 、 — …"""

TEXTS = {
    "empty": "",
    "blank": " \t\r\n\u3000",
    "English": "The patient was admitted; TNF induces ICAM-1 expressions (unaffable, isn't it?).",
    "symbols": "a+b=$5 <x>|y^z ~€5 5€ ##ion #1 a_b…—c",
    "Chinese": "患者于1月23日入院，公司质押2000万A股（8.50%）。“《未知》”、２０Ａ＃",
    "rare Chinese": "a𠀀b\uf900c\u3400d\U0002b820e\U0002b920f〇",
    "composed accents": "Café naïve résumé ÉÉ",
    "decomposed accents": "Cafe\u0301 nai\u0308ve re\u0301sume\u0301 \u0301 \u0301a a\u0323\u0301b",
    "special casing": "İstanbul İ ΟΔΟΣ οδος STRAẞE \u212a ǅ",
    "kana and Hangul": "がき 한국 한",
    "decomposes to punctuation": "a≠b a\u037eb a\u1fefb",
    "emoji": "a😀 😀😀 👍🏽 ❤\ufe0f 👨\u200d👩\u200d👧 the🦠patient 患😀者",
    "control characters": "\ufeffthe\x00 pat\u200bient\x07 a\x0bb a\x85b ad\xadmit\ufffdted \ue000 a\x7f",
    "spaces": "a\u00a0b\u2028c\u2003d\r\ne\u3000f",
    "longest word": "a" * 100 + " b",
    "over-long word": "b " + "a" * 101 + " b",
    "long only before stripping": "e\u0301" * 51,
    "unknown ending": "admitted→ the",
    "special token names": "[CLS] a [SEP][UNK] [PAD]",
}

# do_lower_case, strip_accents, tokenize_chinese_chars
SETTINGS = [(True, None, True), (False, None, True), (True, False, True), (False, True, False)]


def vocabulary() -> list[str]:
    """List the tokens. U+2028 comes early, so that a reader that splits on it shifts every id."""
    characters = list(string.ascii_letters + string.digits)
    tokens = ["[PAD]", "\u2028", "[UNK]", "[CLS]", "[SEP]", *string.punctuation, *characters]
    return [*tokens, *("##" + c for c in characters), *WORDS.split()]


def shuffled_texts() -> dict[str, str]:
    """Mix the characters of all the cases, to meet neighbours that no case thought of."""
    rng = random.Random(1)
    characters = sorted(set("".join(TEXTS.values()))) + [" "] * 30
    return {f"mixed {i}": "".join(rng.choices(characters, k=40)) for i in range(12)}


def write(folder: Path) -> None:
    """Write vocab.txt and cases.jsonl."""
    folder.mkdir(parents=True, exist_ok=True)
    tokens = vocabulary()
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    # No special tokens are registered, so that their names stay text.
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    with (folder / "cases.jsonl").open("w", encoding="utf-8") as cases:
        for lower, strip, chinese in SETTINGS:
            tokenizer.normalizer = normalizers.BertNormalizer(
                lowercase=lower, strip_accents=strip, handle_chinese_chars=chinese
            )
            config = {"do_lower_case": lower, "strip_accents": strip, "tokenize_chinese_chars": chinese}
            for name, text in (TEXTS | shuffled_texts()).items():
                encoded = tokenizer.encode(text)
                case = {"name": name, "config": config, "text": text, "ids": encoded.ids, "offsets": encoded.offsets}
                cases.write(json.dumps(case, separators=(",", ":")) + "\n")
