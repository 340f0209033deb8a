"""python -m calibration.evaluate"""

from calibration.evaluate.hands import main

if __name__ == "__main__":
    main()
