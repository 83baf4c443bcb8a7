// node classify.mjs MODEL TEXT...
import { DuckDBInstance, LIST, VARCHAR, listValue } from "@duckdb/node-api";

const [model, ...texts] = process.argv.slice(2);
const instance = await DuckDBInstance.create(model, { access_mode: "READ_ONLY" });
const connection = await instance.connect();

const answers = await connection.runAndReadAll(
  `WITH inbox AS (SELECT generate_subscripts($texts, 1)::INTEGER - 1 AS id, unnest($texts) AS text)
   FROM classify_table('inbox', k := $k)`,
  { texts: listValue(texts), k: 2 },
  { texts: LIST(VARCHAR) },
);
for (const row of answers.getRowObjectsJson()) {
  console.log(JSON.stringify({ text: texts[row.id], ...row }));
}
connection.closeSync();
instance.closeSync();
