"""Parquet, flat as pandas saves it or nested as Hugging Face datasets do."""

import io
import re

from eotdash.readers import limits
from eotdash.readers.options import ReadOptions
from eotdash.readers.table import Table


def accepts(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def tables(data: bytes, options: ReadOptions) -> list[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(data))
    groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
    limits.check_table(file.metadata.num_rows, file.metadata.num_columns)
    limits.check_table(sum(g.column(n).num_values for g in groups for n in range(g.num_columns)), 1)
    limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
    # A value that repeats is stored once, so the stated size says too little: count while unpacking.
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=1024):
        size += batch.nbytes
        limits.check_unpacked_size(size)
        batches.append(batch)
    whole = pa.Table.from_batches(batches, file.schema_arrow)
    if any(pa.types.is_nested(column.type) for column in whole.schema):
        whole = whole.rename_columns(
            [re.sub(r"^__index_level_(\d)__$", r"Unnamed: \1", n) for n in whole.schema.names]
        )
        return [Table(records=whole.to_pylist(maps_as_pydicts="lossy"))]
    return [Table.from_frame(whole.to_pandas(integer_object_nulls=True))]
