// The entries of sections/contexts.py.
function drawCandidates({ why, candidates }, names, signals) {
  const rows = candidates.map(([text, score, ...terms]) => ({ text, score, terms }));
  const used = [...names.keys()].filter((at) => rows.some(({ terms }) => terms[at]));
  const gain = (at) => rows[0].terms[at] - rows[1].terms[at];
  const [most] = used.filter((at) => gain(at) > 0).sort((a, b) => gain(b) - gain(a));
  const items = rows.map(({ text, score, terms }, rank) => {
    const parts = used.map((at) =>
      make(at === most && rank < 2 ? "mark" : "span", "", `${names[at]} ${terms[at].toFixed(3)}`));
    const line = [said(text), make("b", "score", score.toFixed(3)), make("small", "terms", ...parts)];
    return make("li", "", make("div", "", ...line));
  });
  const over = most === undefined ? "" : ` Against the second, it gains most from ${names[most]}.`;
  const legend = used.map((at) => make("small", "", make("b", "", names[at]), `: ${signals[names[at]]}.`));
  return [
    make("p", "why", `The first won. ${why}${over}`),
    make("p", "note", "A score is the sum of these terms, shown with their weights applied.", ...legend),
    make("ol", "candidates", ...items),
  ];
}

function drawAnswer(answer, { terms, signals }) {
  const { system, reply, notes, candidates } = answer;
  const own = make("div", "", said(reply), make("small", "", notes.join(" · ")));
  const element = make("div", "answer", make("b", "", system), own);
  if (candidates.length > 1) {
    const draw = () => drawCandidates(answer, terms[system], signals);
    element.append(unfolding([`${candidates.length} candidates`], draw));
  }
  return element;
}

function drawContext({ place, scene, mentions, answers }, content) {
  const tags = [...(place ? [] : ["case study"]), `mentions: ${mentions}`];
  const summary = [said(scene.question), ...tags.map((tag) => make("span", "tag", tag))];
  const element = unfolding(summary, () => [
    drawScene(scene, [["gold", "the human reply", scene.gold]]),
    ...answers.map((answer) => drawAnswer(answer, content)),
  ]);
  element.open = place === 0;
  return element;
}

const candidateTexts = ({ answers }) => answers.flatMap((own) => own.candidates.map(([text]) => text));
startList("contexts", candidateTexts, drawContext);
