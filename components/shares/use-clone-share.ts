import { useApiMutation } from '@/components/api/hooks';
import { showWarnings } from '@/components/api/warnings';
import { paths } from '@/components/shell/paths';

/** Copies a share and opens the copy's form. */
export function useCloneShare() {
  return useApiMutation('POST /shares/:name/clone', {
    done: (copy) => `Created ${copy.name}`,
    goTo: (copy) => paths.editShare(copy.name),
    onSuccess: (copy) => showWarnings(copy.warnings),
  });
}
