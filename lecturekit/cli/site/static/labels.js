// Names for screen readers, where the theme and myst-nb give none or a misleading one.
document.addEventListener("DOMContentLoaded", () => {
  document.querySelector(".sidebar-drawer").ariaLabel = "Lessons";
  document.querySelector(".toc-drawer").ariaLabel = "On this page";
  for (const summary of document.querySelectorAll("details.hide > summary")) summary.ariaLabel = null;
});
