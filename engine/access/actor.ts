/** In rising order: each role may do all that the ones before it may. */
export const roles = ['viewer', 'operator', 'admin'] as const;

export type Role = (typeof roles)[number];

/** Who is asking: a signed-in user, an API token or the local command line. */
export interface Actor {
  /** How the audit log names them. */
  name: string;
  role: Role;
  userId?: string;
}

export function hasRole(actor: Pick<Actor, 'role'>, least: Role): boolean {
  return roles.indexOf(actor.role) >= roles.indexOf(least);
}
