"""python -m calibration.train"""

from calibration.train.command import main

if __name__ == "__main__":
    main()
