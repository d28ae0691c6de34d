// The choice of printing with or without the answers, which the browser's own Print obeys too.
document.addEventListener("DOMContentLoaded", () => {
  const folds = [...document.querySelectorAll("article details:not(.hide)")];
  const answers = folds.filter((fold) => /^(Answer|Solution)/i.test(fold.querySelector("summary")?.textContent.trim()));
  for (const answer of answers) answer.classList.add("lk-answer");
  if (!document.querySelector(".toctree-wrapper, #search-results")) {
    const choice = answers.length ? '<label><input type="checkbox" id="lk-answers" autocomplete="off"> with the answers</label>' : "";
    document.querySelector("article h1")?.insertAdjacentHTML("afterend", `<p class="lk-print"><button onclick="print()">Print</button>${choice}</p>`);
  }
  const opened = [];
  addEventListener("beforeprint", () => {
    opened.push(...folds.filter((fold) => !fold.open));
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => {
    for (const fold of opened.splice(0)) fold.open = false;
  });
});
