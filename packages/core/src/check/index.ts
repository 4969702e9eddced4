export { checkConfig } from "./config.ts";
export { describeIssue, issuesOf } from "./issues.ts";
export { nearMiss, suggest } from "./suggest.ts";
