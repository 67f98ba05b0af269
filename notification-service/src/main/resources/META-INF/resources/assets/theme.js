// Before the first paint, so that a dark page never flashes.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
document.documentElement.classList.add("js");
// A time that is typed without an offset is in the zone in which times are shown.
document.cookie = `tidewatch-zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
