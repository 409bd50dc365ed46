// Named zones: on both sides of a change of offset, before and after their tables, and in any letter case.
const times = [
  Date.UTC(2024, 2, 10, 6, 59, 59),
  Date.UTC(2024, 2, 10, 7),
  Date.UTC(2024, 10, 3, 5, 59, 59),
  Date.UTC(2024, 10, 3, 6),
  Date.UTC(1969, 11, 31, 23, 59, 59, 999),
  Date.UTC(1850, 0, 1),
  Date.UTC(2500, 6, 1),
  Date.UTC(50000, 6, 1),
];
for (const timeZone of ["America/New_York", "australia/lord_howe", "Asia/Kolkata", "UTC"]) {
  for (const time of times) console.log(timeZone, new Date(time).toLocaleString("en-US", { timeZone, hourCycle: "h23" }));
}
for (const timeZone of ["Mars/Olympus", "../UTC", "/etc/localtime"]) {
  try {
    new Date(0).toLocaleString("en-US", { timeZone });
  } catch (error) {
    console.log(error.name, error.message);
  }
}
