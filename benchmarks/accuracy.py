"""Compare the default method with PECOS, napkinXC and a sentence transformer."""

from argparse import ArgumentParser, Namespace

import accuracy_tables
import data_sets
import peers

USUAL_SETS = {
    "all": "odp_listings amazon_toys naics icd10cm esco_jobs wordnet_glosses uhtt_products 20news"
    " odp_pages odp_urls",
    "few": "naics icd10cm amazon_toys esco_jobs odp_pages",
    "variants": "naics icd10cm odp_pages",
    "strangers": "naics icd10cm uhtt_products",
    "padded": "20news odp_pages amazon_toys naics",
    "calibrated": "esco_jobs amazon_toys naics wordnet_glosses 20news",
}


def show(table: str, options: Namespace) -> None:
    usual = [name for name in USUAL_SETS[table].split() if (options.data_dir / name).exists()]
    sets = data_sets.chosen(Namespace(**vars(options) | {"sets": options.sets or usual}))
    if table == "all":
        scores = (list(peers.scores(data, options.peers_env, options.cache)) for data in sets)
        accuracy_tables.all_examples(zip(sets, scores, strict=True))
    else:
        getattr(accuracy_tables, table)(sets)
    print()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    peers.add_options(parser, cache=True)
    parser.add_argument("--tables", nargs="+", choices=USUAL_SETS, default=list(USUAL_SETS))
    options = parser.parse_args()
    for table in options.tables:
        show(table, options)


if __name__ == "__main__":
    main()
