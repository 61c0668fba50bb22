import argparse
from pathlib import Path

from benchmarks.prior.learning import learn
from benchmarks.prior.stored import SHIPPED, as_json, stages

parser = argparse.ArgumentParser(description="Learn the calibration's prior, and write it into the package.")
parser.add_argument("datasets", type=Path)
found = stages(parser.parse_args().datasets)
SHIPPED.write_text(as_json(learn(found)))
print(f"Learned {SHIPPED.name} from {sum(map(len, found))} teams.")
