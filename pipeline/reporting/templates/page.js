// What is wider than its place says so, and the keyboard can scroll it.
const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const frame = target.closest(".scroll");
    const overflows = frame.scrollWidth > frame.clientWidth + 1;
    requestAnimationFrame(() => frame.classList.toggle("overflows", overflows));
    frame.tabIndex = overflows ? 0 : -1;
  }
});
for (const part of document.querySelectorAll(".scroll, .scroll > *")) sizes.observe(part);

// Paper cannot unfold a table.
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll(".folded:not([open])")) {
    folded.open = true;
    addEventListener("afterprint", () => { folded.open = false; }, { once: true });
  }
});
