'use client';

import { Copy } from 'lucide-react';
import { toast } from 'sonner';
import { Button, type ButtonProps } from './button';

export function CopyButton({ text, children = 'Copy', ...props }: ButtonProps & { text: string }) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      toast.success('Copied');
    } catch {
      toast.error('The browser refused to copy.', { description: 'Select the text and copy it.' });
    }
  };
  return (
    <Button icon={Copy} onClick={() => void copy()} {...props}>
      {children}
    </Button>
  );
}
