-- What the executor needs to read a text as SQL does. The first is each place's emphasis.
SELECT
    list_transform(
        range(_hierdb.words_read()[1] + _hierdb.keywords_read()), lambda place: _hierdb.emphasis(place)
    ),
    _hierdb.shortest_stem(),
    _hierdb.is_multi_label();
