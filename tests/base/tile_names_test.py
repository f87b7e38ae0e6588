"""At most three files in src/ name a given tile: its descriptor, its row, and one more."""

import re
import unittest
from pathlib import Path

SOURCES = Path(__file__).parents[2] / "src"
TILES = sorted(path.stem for path in (SOURCES / "slots/tiles").glob("*.c"))


def names(text, tile):
    if tile == "register":  # an ordinary word too
        return re.search(r"""(tile[=_/]|["'])register(?![a-z_])""", text, re.I)
    longer = "|".join(other[len(tile) + 1 :] for other in TILES if other.startswith(tile + "_"))
    word = tile.replace("_", "[-_]") + (f"(?![-_]({longer}))" if longer else "")
    return re.search(f"(?<![a-z]){word}(?![a-z])", text, re.I)


def text_of(path):
    """Without the profile format's names for hardware, which some tiles are called after."""
    return re.sub(r"FEATURE_NAMES\[\w+\] = \{.*?\}", "", path.read_text(), flags=re.S)


class TileNames(unittest.TestCase):
    def test_few_files_name_a_tile(self):
        texts = {path: text_of(path) for path in SOURCES.rglob("*") if path.is_file()}
        self.assertGreaterEqual(len(TILES), 9)
        for tile in TILES:
            files = [str(path) for path, text in texts.items() if names(text, tile)]
            with self.subTest(tile):
                self.assertIn(len(files), (2, 3), files)

    def test_each_way_to_name_one_counts(self):
        for text in "TW_TILE_REGISTER", "&tw_tile_register", "use tile=register", '"register"':
            self.assertTrue(names(text, "register"), text)
        self.assertTrue(names("// as wgmma does", "wgmma"))
        self.assertFalse(names("tw_register_budget", "register"))
        self.assertFalse(names("wgmma, wmma", "mma"))


if __name__ == "__main__":
    unittest.main()
