#error Nothing includes this.
