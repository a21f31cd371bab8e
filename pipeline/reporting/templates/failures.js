// The entries of sections/failures.py.
function drawFailure(failure, { judge }) {
  const { system, seed, verdict, kind, reason, reply, scene, turn, probability } = failure;
  const summary = [
    make("b", "", system), make("span", `tag ${verdict}`, verdict),
    make("span", "note", `${reason} · ${kind}`),
    make("span", "exchange", make("span", "question", said(scene.question)), said(reply || "(empty)")),
  ];
  return unfolding(summary, () => {
    const isJudged = verdict === "contradicted";
    const evidence = turn === null ? "fact" : "turn";
    const asked = kind === "about_user" ? "user" : "robot";
    const why = isJudged
      ? `The judge gives a probability of ${probability.toFixed(4)} that the reply contradicts `
        + `the marked ${evidence}. ${judge}`
      : `The reply ${reason}. The question is about the marked fact of the ${asked}'s, and the `
        + "other speaker's is its rival. Rules score the interview, with no judge.";
    const endings = [
      ["failed", `${system} · seed ${seed} · ${failure.set.join(", ")}`, reply],
      ["gold", isJudged ? "the human reply" : "a right answer", scene.gold],
    ];
    const marks = { robot: failure.robot_fact, user: failure.user_fact, turn };
    return [make("p", "why", why), drawScene(scene, endings, marks)];
  });
}

startList("failures", ({ reply, reason }) => [reply, reason], drawFailure);
