"""The shapes of requests and replies. The OpenAPI description is made from them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from hierdb.limits import MAX_NAME_CHARACTERS, MAX_PATH_DEPTH
from hierdb.server import limits

K = Annotated[int, Field(ge=1, le=limits.MAX_K, description="Up to this many categories a text.")]
Name = Annotated[str, StringConstraints(max_length=MAX_NAME_CHARACTERS)]
CategoryPath = Annotated[str, StringConstraints(max_length=MAX_NAME_CHARACTERS * MAX_PATH_DEPTH)]
# JavaScript cuts emoji in half when it shortens a string, and UTF-8 cannot hold a half.
Text = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Strict(BaseModel):
    """A misspelt option must not be ignored."""

    model_config = ConfigDict(extra="forbid")


class Scoring(Strict):
    k: K = 1
    under: CategoryPath | None = Field(None, description="Search this branch alone.")
    method: Annotated[Name, StringConstraints(to_lower=True)] | None = Field(
        None, description="One of the methods that /health lists."
    )


class Answering(Scoring):
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="Answer with the deepest category that is this likely."
    )
    precision: float | None = Field(
        None, gt=0, lt=1, description="File only if the calibration sample shows this precision."
    )

    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OPTIONS}


_OPTIONS = [*Answering.model_fields]


class OneText(Answering):
    model_config = _example(text="wireless earbuds", k=3)
    text: str | None


class ManyTexts(Answering):
    model_config = _example(texts=["wireless earbuds", "frying pan"])
    texts: list[Text | None] = Field(max_length=limits.MAX_BATCH_TEXTS)


class TextForCandidates(Scoring):
    model_config = _example(text="wireless earbuds")
    text: str
    k: K = 5


class TextToExplain(TextForCandidates):
    text: str = Field(max_length=limits.MAX_EXPLAINED_CHARACTERS)


class Branch(Strict):
    under: CategoryPath | None = Field(None, description="List what lies below this category.")
    depth: int | None = Field(None, ge=1, lt=2**31, description="List this many levels.")
    search: Name | None = Field(None, description="Words of a name, or the start of a code.")
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=limits.MAX_TREE_ROWS)


class FileLayout(Strict):
    name: Name = Field("upload", description="What messages and the download call the file.")
    text: list[Name] = Field([], description="The text column, if not `text`. Several are joined.")
    table: Name | None = Field(None, description="The sheet of a workbook.")
    header_row: int | None = Field(None, ge=0, lt=2**20, description="From 1; 0 if there is none.")
    encoding: Name | None = Field(None, description="The encoding of a CSV file, if not UTF-8.")


class FileToClassify(FileLayout, Answering):
    format: Literal["csv", "xlsx"] | None = Field(None, description="By default, the upload's.")
    raw_cells: bool = Field(False, description="In CSV, put no apostrophe before a formula.")


class Prediction(BaseModel):
    rank: int
    category: str | None = Field(description="Null where there is no answer.")
    confidence: float | None
    code: str | None = None


class Answer(Prediction):
    """The last three come only with `min_confidence` or `precision`."""

    status: Literal["filed", "broader", "review", "no_evidence"] | None = None
    best_guess: str | None = Field(None, description="For a row that is not filed.")
    guess_confidence: float | None = None


class BatchRow(Answer):
    id: int = Field(description="The text's place in the request, from 0.")


class Word(BaseModel):
    word: str
    weight: float


class Explanation(Prediction):
    """A candidate, with its score split by source and by word."""

    model_config = ConfigDict(extra="allow")
    score: float | None
    words: list[Word]


class LikelyBranch(BaseModel):
    category: str
    code: str | None
    confidence: float | None = Field(
        description="Of it or any category below it. Null where a text can have several."
    )
    own_confidence: float | None = Field(description="Of a candidate itself.")


class Category(BaseModel):
    category: str
    name: str
    depth: int
    code: str | None
    children: int
    documents: int = Field(description="The examples in its whole subtree.")
    own_documents: int


class Categories(BaseModel):
    total: int = Field(description="How many there are on all pages together.")
    categories: list[Category]


class Preview(BaseModel):
    tables: list[str] = Field(description="The sheets of a workbook.")
    table: str | None
    columns: list[str]
    likely_text: list[str] = Field(description="The column that seems to hold the text, if any.")
    rows: int
    first_rows: list[list[str]]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    model: str
    loaded_at: datetime
    replacement_refused: bool = Field(description="The file changed, but does not work.")
    categories: int
    documents: int
    kind: Literal["single-label", "multi-label"]
    default_method: str
    methods: list[str]
    method_summaries: dict[str, str] = Field(description="Each method, in a few plain words.")


class Problem(BaseModel):
    detail: str
