export { checkConfig } from "./config.ts";
export { describeIssue, issuesOf } from "./issues.ts";
export { suggest } from "./suggest.ts";
