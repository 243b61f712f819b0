// A form whose action opens its screen at an anchor also restores the exact scroll position.
{
  const storageKey = "scroll-position";
  addEventListener("submit", event => {
    const source = new URL(event.target.getAttribute("action") ?? "", location).searchParams.get("from");
    if (source?.includes("#")) sessionStorage.setItem(storageKey, scrollY);
  });
  const position = sessionStorage.getItem(storageKey);
  const notice = document.querySelector(".notice.sticky");
  sessionStorage.removeItem(storageKey);
  if (position && notice) {
    addEventListener("load", () => scrollTo(0, Number(position) + notice.offsetHeight));
  }
}
