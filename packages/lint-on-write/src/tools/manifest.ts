/** Whether package.json has the key at its top level. A script or a dependency of that name is no config. */
export function hasKey(key: string): (manifest: string) => boolean {
  return (manifest: string): boolean => {
    try {
      return Boolean(JSON.parse(manifest)[key]);
    } catch {
      return false;
    }
  };
}
