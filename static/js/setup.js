// Offer the browser's own time zone.

const select = document.getElementById("id_time_zone");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (!select.value && [...select.options].some((option) => option.value === here)) select.value = here;
