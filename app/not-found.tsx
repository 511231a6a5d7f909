import { FrontDoor } from '@/components/access/front-door';
import { ButtonLink } from '@/components/ui/button';

export const metadata = { title: 'Page not found' };

export default function NotFound() {
  return (
    <FrontDoor title="Page not found" description="There is nothing at this address.">
      <ButtonLink href="/">Go to the overview</ButtonLink>
    </FrontDoor>
  );
}
