export { RunsPage as default } from '@/components/runs/runs-page';

export const metadata = { title: 'Runs' };
