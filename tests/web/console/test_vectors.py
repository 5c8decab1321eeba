from tests.model.contract import VECTORS

RUN = """async (vectors) => {
  const { walkRoutine } = await import("/console/js/page-robot/routine.js");
  return vectors.map(({ routine, readings }) => {
    const starts = [];
    let time = 0;
    const walk = walkRoutine(routine, () => time, () => readings.shift());
    for (;;) {
      const { done, value } = walk.next();
      if (done) return { result: value.result, starts };
      if (value.detail) starts.push([time, value.path]);
      time += value.seconds;
    }
  });
}"""


def test_the_page_runs_the_vectors(studio):
    expected = [{"result": vector["result"], "starts": vector["starts"]} for vector in VECTORS]
    assert studio.page.evaluate(RUN, VECTORS) == expected
